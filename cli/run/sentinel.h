/* Tells a signal that was sent to the whole process group from one that was sent to cltick alone.
 * The two look the same to cltick, so it keeps an idle process in its group, the sentinel, and asks
 * whether that received the signal too. */
#ifndef CLTICK_CLI_RUN_SENTINEL_H
#define CLTICK_CLI_RUN_SENTINEL_H

#include <signal.h>
#include <stdbool.h>

/* Call with the signals blocked. `argv` is the end of main's. If the sentinel cannot be started,
 * every signal counts as sent to cltick alone. */
void sentinel_start(char **argv);
void sentinel_stop(void);

/* Call once for each signal that this process receives. */
bool sentinel_also_received(const siginfo_t *signal);

#endif
