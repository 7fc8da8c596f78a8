/* Reading a timestamp set. A read works on its own copy of the slots, so that the set stays free
 * for others while it waits. */
#include "runtime/error.h"
#include "runtime/event/resolve.h"
#include "runtime/event/timestamps.h"
#include "runtime/os/thread.h"
#include "runtime/time/completion.h"

#include <stdio.h>
#include <stdlib.h>

struct read {
    struct slot *slots;
    size_t first;
    size_t count;
    cltick_unit unit;
    void *values;
    cltick_read_callback done;
    void *user_data;
};

static cl_int begin_read(cltick_timestamps set, struct read *read)
{
    if (read->unit != CLTICK_NANOSECONDS && read->unit != CLTICK_MILLISECONDS)
        return error_set(CL_INVALID_VALUE, "unit: %u is no cltick_unit", read->unit);
    if (!read->values && read->count > 0)
        return error_set(CL_INVALID_VALUE, "values: is NULL");
    return timestamps_copy(set, read->first, read->count, &read->slots);
}

static cl_int wait_for_slot(struct slot *slot, size_t index)
{
    struct event_record *marker = slot->marker;
    if (!marker)
        return CL_SUCCESS;
    cl_int waited = CL_SUCCESS;
    if (record_resolve(marker, false) == OUTCOME_PENDING)
        waited = completion_wait(1, &marker->event);
    cl_int status = record_times(marker);
    if (status == CL_SUCCESS) {
        slot->ns = marker->times.at[TIME_END].ns;
        return status;
    }
    char field[sizeof "slot 18446744073709551615"];
    (void)snprintf(field, sizeof field, "slot %zu", index);
    bool cancelled = waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return record_explain(marker, field, waited == CL_SUCCESS || cancelled ? status : waited);
}

static cl_int finish_read(struct read *read)
{
    cl_int status = CL_SUCCESS;
    /* The last is likely to end last, so that one wait does for all. */
    for (size_t i = read->count; i-- > 0 && status == CL_SUCCESS;)
        status = wait_for_slot(&read->slots[i], read->first + i);
    for (size_t i = 0; i < read->count && status == CL_SUCCESS; i++) {
        cl_ulong ns = read->slots[i].ns;
        if (read->unit == CLTICK_NANOSECONDS)
            ((cl_ulong *)read->values)[i] = ns;
        else
            ((cl_double *)read->values)[i] =
                (cl_double)(cl_long)(ns - read->slots[0].ns) / (cl_double)MILLISECOND;
    }
    slots_free(read->slots, read->count);
    return status;
}

cl_int cltickReadTimestamps(cltick_timestamps set, size_t first, size_t count, cltick_unit unit,
                            void *values)
{
    struct read read = {.first = first, .count = count, .unit = unit, .values = values};
    cl_int status = begin_read(set, &read);
    return status == CL_SUCCESS ? finish_read(&read) : status;
}

static void *read_in_background(void *data)
{
    struct read read = *(struct read *)data;
    free(data);
    read.done(finish_read(&read), read.user_data);
    return NULL;
}

cl_int cltickReadTimestampsAsync(cltick_timestamps set, size_t first, size_t count,
                                 cltick_unit unit, void *values, cltick_read_callback done,
                                 void *user_data)
{
    if (!done)
        return error_set(CL_INVALID_VALUE, "done: is NULL");
    struct read *read = malloc(sizeof *read);
    if (!read)
        return error_set(CL_OUT_OF_HOST_MEMORY, "no memory for a read");
    *read = (struct read){NULL, first, count, unit, values, done, user_data};
    cl_int status = begin_read(set, read);
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        completion_force(read->slots[i].marker);
    /* A thread, because some drivers never run the callback of a cancelled command. */
    if (status == CL_SUCCESS && thread_start(read_in_background, read) == 0)
        return status;
    if (status == CL_SUCCESS) {
        slots_free(read->slots, count);
        status = error_set(CL_OUT_OF_HOST_MEMORY, "no thread could be started for the read");
    }
    free(read);
    return status;
}
