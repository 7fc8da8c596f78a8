/* Which items are picked: those that a mask or a predicate keeps, or else the first of each run. */
#include "core/input.cl"

#if defined(mask_TYPE)
#define PICKS_RUNS 0
#define PICKS_BY_MASK 1
#else
#define PICKS_RUNS (!HAS_PREDICATE)
#define PICKS_BY_MASK 0
#endif

/* The array whose runs count. */
#ifdef keys_TYPE
#define RUN(name) keys_##name
#else
#define RUN(name) input_##name
#endif

#if HAS_PREDICATE
INLINE bool predicate_holds(const call_t *c, input_item item, ulong i)
{
    (void)c;
    return cltick_predicate(SNIPPET_ARGUMENTS(c, item, i));
}
#endif
