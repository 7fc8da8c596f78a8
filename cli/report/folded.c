/* The wall time as folded stacks, which flamegraph.pl, speedscope and Inferno draw: a line for each
 * stack, outermost frame first, and its nanoseconds. */
#include "cli/analysis/places.h"
#include "cli/report/report.h"

#include <inttypes.h>
#include <math.h>

static void print_frame(const char *text, char end)
{
    char *safe = text_for_terminal(text);
    for (const char *at = safe; *at; at++)
        (void)putchar(*at == ';' ? ',' : *at);
    (void)putchar(end);
    free(safe);
}

static void print_stack(const struct stack *stack)
{
    UT_array frames = stack_frames(stack);
    for (unsigned i = utarray_len(&frames); i-- > 0;) {
        const struct frame *frame = ARRAY_ITEMS(struct frame, &frames) + i;
        if (strcmp(frame->function, "_start") == 0)
            continue;
        char *text = frame_text(frame);
        print_frame(text, ';');
        free(text);
    }
    array_free(&frames);
}

void report_folded(const struct report *report)
{
    const struct analysis *analysis = &report->analysis;
    TABLE_FOR_EACH (const struct usage, usage, analysis->usages.table) {
        if (usage->wall_ns < 1 || !report_lists_usage(report, usage))
            continue;
        if (usage->key.stack)
            print_stack(usage->key.stack);
        print_frame(usage_name(usage), ' ');
        printf("%lld\n", llround(usage->wall_ns));
    }
    static const enum budget_part stackless[] = {PART_BEFORE, PART_OWN_CODE};
    for (size_t i = 0; i < sizeof stackless / sizeof *stackless && !report->pattern; i++)
        printf("[%s] %" PRId64 "\n", budget_part_name(stackless[i]),
               analysis->timeline.budget_ns[stackless[i]]);
}
