/* A rule is one statement of the OpenCL specification, or of cltick.h, and a check of it. */
#ifndef CLTICK_CONFORMANCE_RULE_H
#define CLTICK_CONFORMANCE_RULE_H

#include <stddef.h>

struct rule {
    const char *name;
    const char *statement;
    /* Passes by returning. */
    void (*check)(void);
};

struct rule_group {
    const char *name;
    const struct rule *rules;
    size_t count;
};

#define RULE_GROUPS(X) X(command) X(duration) X(query) X(event) X(queue) X(timer) X(primitive)

#define DECLARE_RULE_GROUP(name) extern const struct rule_group name##_group;
RULE_GROUPS(DECLARE_RULE_GROUP)

#define DEFINE_RULE_GROUP(name, rules)                                                             \
    const struct rule_group name##_group = {#name, rules, sizeof(rules) / sizeof *(rules)}

/* The rule whose check is the function of the same name. */
#define RULE(name, statement)                                                                      \
    {                                                                                              \
#name, statement, name                                                                     \
    }

/* Both end the check. Skip only for something that the device need not have. */
_Noreturn __attribute__((format(printf, 1, 2))) void rule_fail(const char *format, ...);
_Noreturn void rule_skip(const char *reason);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : rule_fail(__VA_ARGS__))

void rule_require_status(int status, int wanted, const char *call);
#define REQUIRE_STATUS(call, wanted) rule_require_status(call, wanted, #call)
#define REQUIRE_SUCCESS(call) rule_require_status(call, 0, #call)

#endif
