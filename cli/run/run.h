/* cltick run */
#ifndef CLTICK_CLI_RUN_RUN_H
#define CLTICK_CLI_RUN_RUN_H

/* Its own failures take the statuses that env and timeout use, which programs seldom do. */
enum { EXIT_RUN_FAILED = 125, EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

int run_main(int argc, char **argv);

#endif
