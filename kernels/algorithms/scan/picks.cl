/* A scan that counts a selection's picks, for its statement. This goes before scan.cl, and takes
 * the place of a map. */
#include "core/pick.cl"

INLINE bool item_counts(const call_t *c, input_item item, ulong i)
{
#if PICKS_BY_MASK
    return (void)item, mask_get(c, i) != 0;
#elif HAS_PREDICATE
    return predicate_holds(c, item, i);
#elif defined(input_TYPE)
    return i == 0 || !input_equal(input_load(c, i - 1), item);
#else
    /* Only a call of no items has no input. */
    return (void)c, (void)item, i == 0;
#endif
}

#undef HAS_MAP
#define HAS_MAP 1
#define cltick_map(arguments) item_counts(c, item, i)
