/* A valid call of any primitive, with a list of its arrays, for tests that hold for all of them. */
#ifndef CLTICK_TESTS_PRIMITIVES_CONTRACT_SAMPLE_H
#define CLTICK_TESTS_PRIMITIVES_CONTRACT_SAMPLE_H

#include "tests/primitives/buffers.h"

enum { SAMPLE_MAX_SLOTS = 8, SAMPLE_UNTOUCHED = 0xab };

struct slot {
    const char *name; /* as error messages spell it */
    cltick_array *array;
    size_t length; /* the buffer holds exactly this many items */
    size_t size;
    bool written;
    bool required;
    bool counter; /* must be U32 or U64 */
};

/* Points into itself, so it must not be copied. */
struct sample {
    enum primitive_id primitive;
    union any_desc desc;
    cltick_column column;
    struct slot slots[SAMPLE_MAX_SLOTS];
    size_t slot_count;
};

/* The primitive's plain variant over zeros, with outputs full of SAMPLE_UNTOUCHED. With
 * `every_array` it has the optional arrays too, which makes it another kernel. */
void sample_init(struct sample *sample, enum primitive_id primitive, size_t count,
                 bool every_array);

cl_int sample_enqueue(const struct sample *sample, cl_command_queue queue, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event);

bool sample_outputs_are_untouched(const struct sample *sample);

/* Enqueueing and reserving both give `code`, with a message that contains `word`, and nothing
 * reaches the driver. `what` goes into the test's own message. */
void expect_refusal(enum primitive_id primitive, const void *desc, cl_int code, const char *word,
                    const char *what);

#define FOR_EACH_SLOT(each, sample)                                                                \
    for (struct slot *each = (sample).slots; each < (sample).slots + (sample).slot_count; each++)

#endif
