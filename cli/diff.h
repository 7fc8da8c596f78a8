/* cltick diff */
#ifndef CLTICK_CLI_DIFF_H
#define CLTICK_CLI_DIFF_H

int diff_main(int argc, char **argv);

#endif
