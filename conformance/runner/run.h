/* One run of the suite. It lives in memory that the runner shares with its worker process, so that
 * a driver's crash or hang costs one rule and not the run. */
#ifndef CLTICK_CONFORMANCE_RUNNER_RUN_H
#define CLTICK_CONFORMANCE_RUNNER_RUN_H

#include "conformance/rule.h"

#include <stdbool.h>
#include <stdio.h>

enum { RUN_MAX_RULES = 256 };
enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP, VERDICT_COUNT };

struct outcome {
    const struct rule *rule;
    const char *group;
    char name[64];
    enum verdict verdict;
    double seconds;
    char reason[512];
};

struct run {
    const char *platform_choice;
    const char *device_choice;
    unsigned timeout_seconds;

    bool has_device;
    char device[4096]; /* or, without one, the list to choose from */
    char cltick[64];   /* its version and door, or empty */

    size_t count;
    size_t finished;
    struct outcome outcomes[RUN_MAX_RULES];
};

/* Runs the rules, printing each verdict. Returns false if there is no device to run them on. */
bool run_rules(struct run *run);

/* Both are about the first rule that is not finished. A check that fails ends the process. */
enum verdict verdict_check(struct run *run);
void verdict_conclude(struct run *run, enum verdict verdict);

size_t run_tally(const struct run *run, enum verdict verdict);
void report_header(const struct run *run);
void report_outcome(const struct outcome *outcome);
void report_summary(const struct run *run);
void report_junit(const struct run *run, FILE *file);

#endif
