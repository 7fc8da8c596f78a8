/* uthash's arrays and tables, set to end the command when memory runs out. */
#ifndef CLTICK_CLI_CONTAINERS_H
#define CLTICK_CLI_CONTAINERS_H

#include "cli/output.h"
#include "cli/recording/reader.h"

#define uthash_fatal(message) out_of_memory()
#define HASH_FUNCTION(key, size, hash) ((hash) = trace_checksum((const uint8_t *)(key), size))
#define utarray_oom() out_of_memory()
#include <utarray.h>
#include <uthash.h>

#define ARRAY_OF(type) ((UT_array){.icd.sz = sizeof(type)})
#define ARRAY_ITEMS(type, array) ((type *)(void *)(array)->d)

/* Room for indices from 0 to `last`. The caller frees it. */
#define ZEROED(type, last) ((type *)checked(calloc((size_t)(last) + 1, sizeof(type))))

/* Declares `item`, which points to each element in turn. */
#define ARRAY_FOR_EACH(type, item, array)                                                          \
    for (type *item = utarray_front(array); item;                                                  \
         item = item == utarray_back(array) ? NULL : item + 1)

/* Gives a new, zeroed last element. */
static inline void *array_extend(UT_array *array)
{
    utarray_extend_back(array);
    return _utarray_eltptr(array, utarray_len(array) - 1);
}

static inline void array_push_pointer(UT_array *array, const void *pointer)
{
    *(const void **)array_extend(array) = pointer;
}

static inline void array_sort(UT_array *array, int (*compare)(const void *, const void *))
{
    if (utarray_len(array) > 1)
        utarray_sort(array, compare);
}

/* Sets `found` to the element with the `key` of `wanted`, which is a copy of that if there was
 * none. A key must have no padding. */
#define TABLE_FIND_OR_ADD(table, wanted, found)                                                    \
    do {                                                                                           \
        HASH_FIND(hh, table, &(wanted).key, sizeof(wanted).key, found);                            \
        if (!(found)) {                                                                            \
            (found) = memcpy(checked(malloc(sizeof(wanted))), &(wanted), sizeof(wanted));          \
            HASH_ADD(hh, table, key, sizeof(wanted).key, found);                                   \
        }                                                                                          \
    } while (0)

#define TABLE_FOR_EACH(type, element, table)                                                       \
    for (type *element = (table); element; element = element->hh.next)

/* Frees a table whose elements were each allocated, after `finish` on each `element`. */
#define TABLE_FREE(table, finish)                                                                  \
    do {                                                                                           \
        __typeof__(table) element = (table);                                                       \
        HASH_CLEAR(hh, table);                                                                     \
        for (__typeof__(table) next = NULL; element; element = next) {                             \
            next = element->hh.next;                                                               \
            finish;                                                                                \
            free(element);                                                                         \
        }                                                                                          \
    } while (0)

/* Leaves it empty and usable. */
static inline void array_free(UT_array *array)
{
    free(array->d);
    *array = (UT_array){.icd = array->icd};
}

static inline void array_truncate(UT_array *array, unsigned length)
{
    while (utarray_len(array) > length)
        utarray_pop_back(array);
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

#endif
