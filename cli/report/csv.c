/* The report's rows as CSV, quoted as in RFC 4180. */
#include "cli/analysis/statistics.h"
#include "cli/report/report.h"

#include <inttypes.h>

static void print_text(const char *text)
{
    char *safe = text_for_terminal(text);
    /* A spreadsheet would take these for the start of a formula. */
    bool is_formula = strspn(safe + strspn(safe, " "), "=+-@") > 0;
    bool quoted = strpbrk(safe, ",\";") != NULL;
    printf("%s%s", quoted ? "\"" : "", is_formula ? "'" : "");
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            (void)putchar('"');
        (void)putchar(*at);
    }
    printf("%s,", quoted ? "\"" : "");
    free(safe);
}

static void print_row(const struct row *row, const struct summary *summary)
{
    const struct counts *counts = &row->counts;
    print_text(row->key.name);
    print_text(row_kind_name(row->kind));
    print_text(row->key.parent ? row->key.parent->key.name : "");
    print_text(row->key.device);
    const uint64_t numbers[] = {row->variant,        counts->enqueued,      counts->timed,
                                counts->failed,      counts->unfinished,    counts->estimated,
                                counts->repaired,    row->figures.total_ns, row->figures.median_ns,
                                row->figures.p99_ns, row_mean_wait_ns(row), row->first.run_ns,
                                row->bytes};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        printf("%" PRIu64 ",", numbers[i]);
    if (row->kind != KIND_RANGE)
        printf("%.6f", row_share(row, summary));
    (void)putchar(',');
    if (row->kind == KIND_TRANSFER)
        printf("%.6f", row_gigabytes_per_second(row));
    (void)putchar('\n');
}

static void print_rows(const struct report *report, const UT_array *rows)
{
    for (unsigned i = 0; i < MIN_OF(utarray_len(rows), report_limit(report, UINT32_MAX)); i++) {
        const struct row *row = ARRAY_ITEMS(struct row *, rows)[i];
        print_row(row, &report->analysis.summary);
        if (row->kind != KIND_PRIMITIVE)
            continue;
        ARRAY_FOR_EACH (struct row *, step, &row->parts)
            print_row(*step, &report->analysis.summary);
    }
}

void report_csv(const struct report *report)
{
    (void)puts("name,kind,step_of,device,variant,count,timed,failed,unfinished,estimated,repaired,"
               "total_ns,median_ns,p99_ns,queue_wait_ns,first_launches_ns,bytes,share,gb_per_s");
    print_rows(report, &report->analysis.summary.rows);
    print_rows(report, &report->analysis.summary.ranges);
}
