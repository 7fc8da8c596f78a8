/* What the fragments in the manual take as given. */
#include <cltick.h>
#include <stdio.h>
#ifdef __cplusplus
#include <cltick.hpp>
#include <iostream>
#include <vector>
#endif

extern cl_platform_id platform;
extern cl_device_id device;
extern double best;
extern cl_command_queue queue;
extern cl_event event;
extern cl_mem in, out, prices, dear, how_many, counter, weights;
extern size_t n, used, region_items;
extern cltick_array all, some, sum;
extern cltick_event_times times;

/* Stands for whichever descriptor a fragment is about. */
extern struct any_desc {
    cltick_array output;
    cltick_limit output_limit;
    cltick_custom_op custom_op;
    const char *predicate;
    const cltick_operand *operands;
    size_t operand_count;
} desc;

#define CLBlastSgemm(...) (void)0
