/* Analyses a profile, and keeps of its lists what the user asked for. */
#include "cli/report/report.h"

#include <fnmatch.h>

bool report_lists_name(const struct report *report, const char *name)
{
    return !report->pattern || strcasestr(name, report->pattern) ||
           fnmatch(report->pattern, name, FNM_CASEFOLD) == 0;
}

bool report_lists_row(const struct report *report, const struct row *row)
{
    return report_lists_name(report, row->label) || report_lists_name(report, row->key.name);
}

static bool lists_row(const struct report *report, const void *row)
{
    return report_lists_row(report, *(struct row *const *)row);
}

static bool lists_function(const struct report *report, const void *function)
{
    return report_lists_name(report, (*(struct function *const *)function)->name);
}

bool report_lists_usage(const struct report *report, const void *usage)
{
    const struct row *row = usage_row(usage);
    return row ? report_lists_row(report, row) : report_lists_name(report, usage_name(usage));
}

static void filter(const struct report *report, UT_array *list,
                   bool (*keeps)(const struct report *, const void *))
{
    unsigned kept = 0;
    for (unsigned i = 0; i < utarray_len(list); i++)
        if (keeps(report, _utarray_eltptr(list, i)))
            memmove(_utarray_eltptr(list, kept++), _utarray_eltptr(list, i), list->icd.sz);
    array_truncate(list, kept);
}

void report_init(struct report *report, struct profile *profile, struct window window)
{
    struct analysis *analysis = &report->analysis;
    analysis_init(analysis, profile, window);
    report->findings = findings_of(analysis);
    filter(report, &analysis->summary.rows, lists_row);
    filter(report, &analysis->summary.ranges, lists_row);
    filter(report, &analysis->summary.functions, lists_function);
    filter(report, &analysis->sites, report_lists_usage);
}

void report_finish(struct report *report)
{
    array_free(&report->findings);
    analysis_finish(&report->analysis);
}
