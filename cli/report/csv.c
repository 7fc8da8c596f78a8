/* The report's rows as CSV, quoted as in RFC 4180. */
#include "cli/analysis/names.h"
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
    print_text(row_kind_name(row));
    print_text(row->key.parent ? row->key.parent->key.name : "");
    print_text(row->key.device);
    const uint64_t numbers[] = {
        row->variant,      counts->enqueued,  counts->timed, counts->failed, counts->unfinished,
        counts->estimated, counts->repaired,  row->total_ns, row->median_ns, row->p99_ns,
        row->mean_wait_ns, row->first.run_ns, row->bytes};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        printf("%" PRIu64 ",", numbers[i]);
    if (row_kind(row) != KIND_RANGE)
        printf("%.6f", row_share(row, summary));
    (void)putchar(',');
    if (row_kind(row) == KIND_TRANSFER)
        printf("%.6f", row_gigabytes_per_second(row));
    (void)putchar('\n');
}

void report_csv(const struct summary *summary)
{
    (void)puts("name,kind,step_of,device,variant,count,timed,failed,unfinished,estimated,repaired,"
               "total_ns,median_ns,p99_ns,queue_wait_ns,first_launches_ns,bytes,share,gb_per_s");
    ARRAY_FOR_EACH (struct row *, row, &summary->rows) {
        print_row(*row, summary);
        ARRAY_FOR_EACH (struct row *, step, &(*row)->steps)
            print_row(*step, summary);
    }
    ARRAY_FOR_EACH (struct row *, row, &summary->ranges)
        print_row(*row, summary);
}
