/* Lets the algorithms be written as if `input` were always there, and shows its items to snippets.
 */

#ifndef INPUT_CL
#define INPUT_CL

#ifdef input_TYPE

#if HAS_MAP || HAS_PREDICATE
INLINE cltick_item snippet_item(input_item item)
{
    union {
        input_item ours;
        cltick_item theirs;
    } both = {item};
    return both.theirs;
}
#endif
#define SNIPPET_ARGUMENTS(c, item, i) snippet_item(item), i OPERANDS(c)

#else

#define SNIPPET_ARGUMENTS(c, item, i) ((void)(item), i) OPERANDS(c)
typedef uint input_item;
typedef uint input_pack;
#define input_load(c, i) ((input_item)0)
#define input_pack_aligned(c, first) true
#define input_pack_load(c, span, k, aligned) ((input_pack)0)
#define input_pack_item(pack, j) ((input_item)0)

#endif

#endif
