#include "cli/run/run.h"

#include "cli/analysis/symbols.h"
#include "cli/recording/header.h"
#include "cli/report/report.h"
#include "cli/run/child.h"
#include "cli/run/injection.h"
#include "cli/run/target.h"

#include <errno.h>
#include <getopt.h>
#include <sys/wait.h>
#include <unistd.h>

static const char help[] =
    "Usage: cltick run [-o FILE] [--sample N] [--paused] [-q] -- PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs PROGRAM, records the OpenCL commands of it and its child processes, and sums them up on\n"
    "stderr. The program's output, signals and exit status are its own.\n"
    "\n"
    "  -o, --output FILE   record to FILE, replacing it. The default is a new file here:\n"
    "                      PROGRAM.cltick, then PROGRAM.2.cltick and so on. An MPI rank adds\n"
    "                      its number to either: out.rank3.cltick\n"
    "      --sample N      time one launch in N of each kernel, after its first 32. Counts stay\n"
    "                      exact, and estimates are marked ~\n"
    "      --paused        record nothing until the program calls cltickResumeRecording\n"
    "  -q, --quiet         leave out the summary\n"
    "  -h, --help          print this help\n"
    "\n"
    "If the program was not run, the exit status is 125 (cltick failed), 126 (it cannot be\n"
    "executed) or 127 (it was not found).\n";

enum { MAX_SAMPLE = 1000000 };

struct request {
    const char *output;
    uint32_t sample;
    bool paused;
    bool quiet;
    char **argv;
};

static char *join_arguments(char **argv)
{
    char *line = text_format("%s", argv[0]);
    for (char **argument = argv + 1; *argument && strlen(line) < TRACE_BLOCK_SIZE; argument++) {
        const char *quote = !**argument || strchr(*argument, ' ') ? "'" : "";
        char *longer = text_format("%s %s%s%s", line, quote, *argument, quote);
        free(line);
        line = longer;
    }
    return line;
}

/* Addresses mean something only while their files are here and unchanged. */
static void add_symbols(const struct target *target)
{
    struct profile profile;
    profile_init(&profile);
    if (profile_adopt(&profile, target->name, dup(target->file))) {
        profile_walk(&profile, "finding call sites", NULL, NULL);
        symbols_look_up(&profile);
        symbols_store(&profile, target->path);
    }
    profile_finish(&profile);
}

static void print_summary(struct profile *profile, const struct target *target)
{
    struct report report = {0};
    report_init(&report, profile, WHOLE_RUN);
    report_brief(stderr, &report);
    const struct summary *summary = &report.analysis.summary;
    if (summary->counts.enqueued + summary->rejected + summary->unrecorded == 0)
        complain("OpenCL was started, but no command was enqueued%s",
                 utarray_len(&profile->queues)
                     ? ""
                     : " and no queue created; 'cltick doctor' lists the devices");
    report_finish(&report);
    (void)profile_check(profile);
    complain("recorded to %s; 'cltick report' says more", target->name);
}

static void sum_up(const struct request *request, const struct target *target,
                   const struct injection *injection)
{
    struct profile profile;
    profile_init(&profile);
    if (profile_adopt(&profile, target->name, dup(target->file))) {
        if (ARRAY_ITEMS(struct recording *, &profile.recordings)[0]->reader.header.process_count ==
            0)
            injection_explain_silence(injection, request->argv[0]);
        else if (!request->quiet)
            print_summary(&profile, target);
    }
    profile_finish(&profile);
}

static void end_recording(const struct request *request, struct target *target,
                          const struct injection *injection, int status)
{
    uint64_t time = host_now();
    bool signalled = WIFSIGNALED(status);
    bool still_open = false;
    add_symbols(target);
    int error =
        trace_end(target->file, time, signalled ? TRACE_SIGNALLED : TRACE_EXITED,
                  (uint32_t)(signalled ? WTERMSIG(status) : WEXITSTATUS(status)), &still_open);
    if (error)
        complain("cannot finish %s: %s", target->name, strerror(error));
    sum_up(request, target, injection);
    if (still_open)
        complain("a process that the program started is still recording to %s", target->name);
}

/* Gives an errno value. */
static int begin_recording(const struct request *request, struct target *target)
{
    char *command_line = join_arguments(request->argv);
    int error = target_init(target, request->output, request->argv[0]);
    if (!error)
        error = trace_begin(target->file, command_line, request->sample, request->paused);
    if (!error && setenv("CLTICK_RECORDING", target->path, 1) != 0)
        error = errno;
    free(command_line);
    return error;
}

/* Gives a status as waitpid does. */
static int run(const struct request *request, struct target *target,
               const struct injection *injection)
{
    int error = begin_recording(request, target);
    if (error) {
        bool disk_is_full = error == ENOSPC || error == EDQUOT || error == EFBIG;
        target_discard(target);
        complain("cannot record to %s: %s%s", target->name,
                 error == ESPIPE ? "it is not a regular file" : strerror(error),
                 disk_is_full      ? "; running the program unrecorded"
                 : request->output ? ""
                                   : "; name another file with -o");
        if (!disk_is_full)
            return W_EXITCODE(EXIT_RUN_FAILED, 0);
    }

    pid_t child = child_start(request->argv);
    if (child < 0) {
        int reason = errno;
        if (!error)
            target_discard(target);
        complain("cannot run %s: %s", request->argv[0], strerror(reason));
        return W_EXITCODE(reason == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE, 0);
    }
    if (!error)
        target_keep(target);
    int status = child_wait(child);
    set_out_of_memory_status(child_shell_status(status));
    if (!error)
        end_recording(request, target, injection, status);
    return status;
}

/* Gives false, having complained, for bad usage. Leaves `argv` NULL for --help. */
static bool parse(struct request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"sample", required_argument, NULL, 'S'},
        {"paused", no_argument, NULL, 'P'},       {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},         {0}};
    for (int option = 0; (option = getopt_long(argc, argv, "+:o:qh", options, NULL)) != -1;) {
        switch (option) {
        case 'o':
            request->output = optarg;
            break;
        case 'S':
            request->sample = parse_count(optarg, MAX_SAMPLE);
            if (!request->sample)
                return !usage_error("run", "--sample takes a whole number from 1 to %d, not '%s'",
                                    MAX_SAMPLE, optarg);
            break;
        case 'P':
            request->paused = true;
            break;
        case 'q':
            request->quiet = true;
            break;
        case 'h':
            return true;
        default:
            return !option_error("run", option, argv);
        }
    }
    if (optind == argc)
        return !usage_error("run", "name a program to run");
    request->argv = argv + optind;
    return true;
}

int run_main(int argc, char **argv)
{
    struct request request = {.sample = 1};
    if (!parse(&request, argc, argv))
        return EXIT_RUN_FAILED;
    if (!request.argv)
        return fputs(help, stdout) < 0;

    set_out_of_memory_status(EXIT_RUN_FAILED);
    child_hold_signals();
    struct injection injection;
    struct target target = {.file = -1};
    int status = injection_init(&injection) ? run(&request, &target, &injection)
                                            : W_EXITCODE(EXIT_RUN_FAILED, 0);
    target_finish(&target);
    injection_finish(&injection);
    return child_imitate(status);
}
