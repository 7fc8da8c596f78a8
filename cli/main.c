/* The cltick command: picks the subcommand. */
#include "cli/diff.h"
#include "cli/doctor/doctor.h"
#include "cli/output.h"
#include "cli/report/report.h"
#include "cli/run/run.h"
#include "cli/tune/tune.h"

#include <cltick.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: cltick run [-o FILE] [--sample N] [--paused] -- PROGRAM [ARGUMENT...]\n"
    "       cltick report FILE... [--format table|html|json|csv|chrome|folded]\n"
    "       cltick diff OLD NEW [--fail-above PERCENT]\n"
    "       cltick doctor [--format table|json|issue]\n"
    "       cltick tune [--device N] [--time SECONDS] [ALGORITHM...]\n"
    "\n"
    "  run      record every OpenCL call of an unmodified program, and sum up\n"
    "  report   say where a run's time went, and which lines to change\n"
    "  diff     compare two recordings\n"
    "  doctor   grade each device's timestamps, and check the primitives' results\n"
    "  tune     find and save the primitives' fastest shapes for a device\n"
    "\n"
    "'cltick COMMAND --help' lists a command's options; 'cltick --version' gives the version.\n";

static void *allocate_for_json(size_t size)
{
    return checked(malloc(size));
}

static int dispatch(int argc, char **argv)
{
    const char *name = argv[0];
    if (strcmp(name, "doctor") == 0)
        return doctor_main(argc, argv);
    if (strcmp(name, "tune") == 0)
        return tune_main(argc, argv);
    if (strcmp(name, "run") == 0)
        return run_main(argc, argv);
    if (strcmp(name, "report") == 0)
        return report_main(argc, argv);
    if (strcmp(name, "diff") == 0)
        return diff_main(argc, argv);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        (void)fputs(help, stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        printf("cltick %d.%d.%d\n", CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR,
               CLTICK_VERSION_PATCH);
        return EXIT_SUCCESS;
    }
    return usage_error("", "unknown command '%s'", name);
}

/* A file that took the number of a closed stream would receive all that is printed to it. These
 * stand-ins refuse writes, as a closed stream does, and no program inherits them. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY | O_CLOEXEC);
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    if (argc < 2) {
        (void)fputs(help, stderr);
        return EXIT_TROUBLE;
    }
    /* Names are read as UTF-8 whatever the user's locale, and numbers keep their C form. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    json_set_alloc_funcs(allocate_for_json, free);

    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    return status;
}
