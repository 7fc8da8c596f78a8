/* A signal reaches the program once, however it is sent. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum route { TO_GROUP, TO_CLTICK, TO_GROUP_THAT_IT_LEFT, BY_TERMINAL };

static const struct {
    int signal;
    enum route route;
} cases[] = {{SIGTERM, TO_GROUP},  {SIGHUP, TO_GROUP},  {SIGUSR1, TO_GROUP},
             {SIGTERM, TO_CLTICK}, {SIGINT, TO_CLTICK}, {SIGTERM, TO_GROUP_THAT_IT_LEFT},
             {SIGINT, BY_TERMINAL}};

static void await_lines(int count)
{
    shell_ok("until test $(wc -l <seen) -ge %d; do sleep 0.01; done", count);
}

START_TEST(a_signal_arrives_once)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && unlockpt(terminal) == 0);
    enum route route = cases[_i].route;
    char command[200];
    (void)snprintf(
        command, sizeof command, "exec setsid --ctty cltick run counts_signals %d %s <%s >>seen",
        cases[_i].signal, route == TO_GROUP_THAT_IT_LEFT ? "alone" : "", ptsname(terminal));
    shell_ok(": >seen");
    pid_t cltick = shell_start(command);
    await_lines(1);

    /* A stopped cltick is late, so a copy from it could not merge with the signal itself. */
    ck_assert_int_eq(kill(cltick, SIGSTOP), 0);
    if (route == BY_TERMINAL)
        ck_assert_int_eq(write(terminal, "\003", 1), 1);
    else
        ck_assert_int_eq(kill(route == TO_CLTICK ? cltick : -cltick, cases[_i].signal), 0);
    if (route == TO_GROUP || route == BY_TERMINAL)
        await_lines(2);
    ck_assert_int_eq(kill(cltick, SIGCONT), 0);
    /* Signals are taken in the order of their numbers, and this one is last. */
    ck_assert_int_eq(kill(cltick, SIGWINCH), 0);
    ck_assert_int_eq(shell_wait(cltick).status, 0);
    ck_assert_str_eq(shell_ok("cat seen").out, "ready\nsignal\n");
    (void)close(terminal);
}
END_TEST

void add_signals(Suite *suite)
{
    tcase_add_loop_test(profiler_case(suite, "signals"), a_signal_arrives_once, 0,
                        sizeof cases / sizeof *cases);
}
