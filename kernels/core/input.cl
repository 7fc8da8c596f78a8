/* Lets the algorithms be written as if `input` were always there, and shows its items to snippets.
 */

#ifndef INPUT_CL
#define INPUT_CL

#ifndef SNIPPET_INDEX
#define SNIPPET_INDEX(c, i) i
#endif

#ifdef input_TYPE

#if HAS_MAP || HAS_PREDICATE || defined(HAS_STATEMENT) || defined(HAS_LESS)
/* A union would be shorter, but Mesa keeps those in memory. */
INLINE cltick_item snippet_item(input_item item)
{
#if input_WIDTH == 1
    return item.s[0];
#elif IS_VECTOR(input_WIDTH)
    return PASTE(vload, input_WIDTH)(0, item.s);
#else
    cltick_item theirs;
    for (int w = 0; w < input_WIDTH; w++)
        theirs.s[w] = item.s[w];
    return theirs;
#endif
}
#endif
#define SNIPPET_ARGUMENTS(c, item, i) snippet_item(item), SNIPPET_INDEX(c, i) OPERANDS(c)

#else

#define SNIPPET_ARGUMENTS(c, item, i) ((void)(item), SNIPPET_INDEX(c, i)) OPERANDS(c)
typedef uint input_item;
typedef uint input_pack;
#define input_zero() ((input_item)0)
#define input_load(c, i) ((input_item)0)
#define input_pack_aligned(c, first) true
#define input_pack_load(c, bounds, k, aligned) ((input_pack)0)
#define input_pack_clear(pack) (void)(*(pack) = 0)
#define input_pack_obscure(pack, zero) ((void)(pack), (void)(zero))
#define input_pack_item(pack, j) ((input_item)0)

#endif

#endif
