/* Finds the library that belongs to this command. */
#ifndef CLTICK_CLI_LOCATE_H
#define CLTICK_CLI_LOCATE_H

/* The absolute path of libcltick, found from the command's own, so that an installed tree can be
 * moved. The caller frees it. Complains and gives NULL if it is not there. */
char *locate_library(void);

#endif
