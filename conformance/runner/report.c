/* Verdicts as text and as JUnit XML. */
#include "conformance/runner/run.h"

#include <string.h>

/* Names and messages come from drivers, so anything but plain ASCII is replaced. */
static void put_text(const char *text, const char *escaped, FILE *file)
{
    for (; *text; text++) {
        if (strchr(escaped, *text))
            (void)fprintf(file, "&#%d;", *text);
        else
            (void)fputc(*text >= ' ' && *text <= '~' ? *text : '?', file);
    }
}

static const char *cltick_of(const struct run *run)
{
    return run->cltick[0] ? run->cltick : "without cltick";
}

void report_header(const struct run *run)
{
    put_text(run->device, "", stdout);
    printf("; %s\n\n", cltick_of(run));
    (void)fflush(stdout);
}

void report_outcome(const struct outcome *outcome)
{
    static const char *const words[VERDICT_COUNT] = {"pass", "FAIL", "skip"};
    printf("%s  %-34s ", words[outcome->verdict], outcome->name);
    put_text(outcome->verdict == VERDICT_SKIP ? outcome->reason : outcome->rule->statement, "",
             stdout);
    if (outcome->verdict == VERDICT_FAIL) {
        printf("\n        ");
        put_text(outcome->reason, "", stdout);
    }
    printf("\n");
    (void)fflush(stdout);
}

size_t run_tally(const struct run *run, enum verdict verdict)
{
    size_t tally = 0;
    for (size_t i = 0; i < run->finished; i++)
        tally += run->outcomes[i].verdict == verdict;
    return tally;
}

void report_summary(const struct run *run)
{
    printf("\n%zu passed, %zu failed, %zu skipped\n", run_tally(run, VERDICT_PASS),
           run_tally(run, VERDICT_FAIL), run_tally(run, VERDICT_SKIP));
}

static void put_attribute(const char *name, const char *value, FILE *file)
{
    (void)fprintf(file, " %s=\"", name);
    put_text(value, "<>&\"", file);
    (void)fputc('"', file);
}

static void put_property(const char *name, const char *value, FILE *file)
{
    (void)fprintf(file, "    <property name=\"%s\"", name);
    put_attribute("value", value, file);
    (void)fputs("/>\n", file);
}

void report_junit(const struct run *run, FILE *file)
{
    (void)fprintf(file,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<testsuite name=\"cltick-conformance\" tests=\"%zu\" failures=\"%zu\" "
                  "errors=\"0\" skipped=\"%zu\">\n"
                  "  <properties>\n",
                  run->count, run_tally(run, VERDICT_FAIL), run_tally(run, VERDICT_SKIP));
    put_property("device", run->device, file);
    put_property("cltick", cltick_of(run), file);
    (void)fputs("  </properties>\n", file);
    for (const struct outcome *outcome = run->outcomes; outcome < run->outcomes + run->count;
         outcome++) {
        (void)fprintf(file, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
                      outcome->group, outcome->rule->name, outcome->seconds);
        if (outcome->verdict != VERDICT_PASS) {
            (void)fputs(outcome->verdict == VERDICT_FAIL ? "<failure" : "<skipped", file);
            put_attribute("message", outcome->reason, file);
            (void)fputs("/>", file);
        }
        (void)fputs("</testcase>\n", file);
    }
    (void)fputs("</testsuite>\n", file);
}
