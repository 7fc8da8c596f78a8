/* A new folder for a test to work in. */
#ifndef CLTICK_TESTS_SUPPORT_SANDBOX_H
#define CLTICK_TESTS_SUPPORT_SANDBOX_H

#include <stdint.h>
#include <sys/types.h>

/* Makes the folder and changes to it. */
void sandbox_enter(void);

/* Removes it with all that it holds, following no links. */
void sandbox_leave(void);

void sandbox_flip_bits(const char *file, off_t offset, uint8_t bits);

#endif
