/* Checks one rule, and is where a rule that fails or skips ends up. */
#include "conformance/host.h"
#include "conformance/runner/run.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct run *current_run;
static cl_long rule_began;
static jmp_buf skip_point;

static struct outcome *current_outcome(void)
{
    return &current_run->outcomes[current_run->finished];
}

void verdict_conclude(struct run *run, enum verdict verdict)
{
    struct outcome *outcome = &run->outcomes[run->finished++];
    outcome->verdict = verdict;
    outcome->seconds = rule_began ? (double)(host_now() - rule_began) / SECOND : 0;
    report_outcome(outcome);
}

/* The next rule gets a new worker, since this one may have left commands that can never end. */
void rule_fail(const char *format, ...)
{
    struct outcome *outcome = current_outcome();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(outcome->reason, sizeof outcome->reason, format, arguments);
    va_end(arguments);
    verdict_conclude(current_run, VERDICT_FAIL);
    _exit(EXIT_SUCCESS);
}

void rule_skip(const char *reason)
{
    struct outcome *outcome = current_outcome();
    (void)snprintf(outcome->reason, sizeof outcome->reason, "%s", reason);
    longjmp(skip_point, 1);
}

void rule_require_status(int status, int wanted, const char *call)
{
    REQUIRE(status == wanted, "%.*s gave %d, not %d", (int)strcspn(call, "("), call, status,
            wanted);
}

enum verdict verdict_check(struct run *run)
{
    current_run = run;
    rule_began = host_now();
    if (setjmp(skip_point))
        return VERDICT_SKIP;
    current_outcome()->rule->check();
    return VERDICT_PASS;
}
