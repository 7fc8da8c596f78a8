/* Goes through a profile's commands, host calls, ranges and pauses. Within a process they come in
 * the order of their records. Nothing is kept of them, so each analysis makes a walk of its own. */
#ifndef CLTICK_CLI_ANALYSIS_WALK_H
#define CLTICK_CLI_ANALYSIS_WALK_H

#include "cli/analysis/profile.h"

/* Times stay within a few spans of this, whatever a file holds, so their sums cannot overflow. */
#define LATEST_TIME (INT64_C(1) << 61)

enum item_kind { ITEM_COMMAND, ITEM_HOST_CALL, ITEM_TOTALS, ITEM_BUILD, ITEM_RANGE, ITEM_PAUSE };

struct item {
    enum item_kind kind;
    struct process *process;
    /* For a command or a host call: its record, and when and how long the host was in the call. */
    struct trace_record *record;
    struct thread *thread;
    int64_t time;
    int64_t call_ns;
    /* NULL for a range or a build. */
    struct function *function;
    /* NULL if it was not recorded. */
    struct stack *stack;
    /* NULL for a pause, and for a host call other than clFinish. */
    struct queue *queue;
    /* For a command or a range. */
    struct row *row;
    /* For a kernel: the row of its size. */
    struct row *size;
    /* A command's, from 1 in its process. */
    uint64_t id;
    bool first_launch;
    /* It is a first launch, or the first with its size. */
    bool may_compile;
    /* When a command that is done ran; when a range's commands did; when a pause lasted. */
    int64_t start;
    int64_t end;
    /* When its enqueue and its queue first allowed a command to start. */
    int64_t ready;
    /* For a range. */
    int64_t busy;
    bool is_empty;
    bool estimated;
    bool repaired;
};

struct step {
    struct row *row;
    struct trace_step record;
    int64_t start;
    int64_t end;
};

typedef void item_visitor(struct item *item, void *context);

/* `visit` may be NULL. `activity` names the walk if it lasts long enough to show its progress. */
void profile_walk(struct profile *profile, const char *activity, item_visitor *visit,
                  void *context);

/* Takes the next step off the command being visited. */
bool walk_next_step(struct profile *profile, struct item *item, struct step *step);

bool times_were_repaired(const struct trace_times *times);

/* Whether the item is a command that kept its device busy from `start` to `end`. */
bool item_is_work(const struct item *item);

#endif
