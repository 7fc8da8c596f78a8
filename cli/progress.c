#include "cli/progress.h"

#include "runtime/os/clock.h"

#include <stdio.h>
#include <unistd.h>

/* A terminal's line is redrawn; a log gets a new one, and so gets fewer. */
#define SILENCE_NS SECOND
#define TERMINAL_PERIOD_NS (100 * MILLISECOND)
#define LOG_PERIOD_NS (5 * SECOND)

/* Shared by a report's jobs, since the user waits for all of them. */
static uint64_t next_time;

void progress_show(struct progress *progress, uint64_t done)
{
    uint64_t now = host_now();
    if (!next_time)
        next_time = now + SILENCE_NS;
    if (now < next_time)
        return;
    progress->on_screen = isatty(STDERR_FILENO);
    next_time = now + (progress->on_screen ? TERMINAL_PERIOD_NS : LOG_PERIOD_NS);
    static const char bar[] = "##############################";
    double share = (double)done / (double)progress->total;
    int width = sizeof bar - 1;
    (void)fprintf(stderr, "cltick: %s: %3.0f%%", progress->activity, 100 * share);
    if (progress->on_screen)
        (void)fprintf(stderr, " [%-*.*s]\r", width, (int)(share * width), bar);
    else
        (void)fputc('\n', stderr);
}

void progress_clear(struct progress *progress)
{
    if (progress->on_screen)
        (void)fputs("\033[K", stderr);
    progress->on_screen = false;
}
