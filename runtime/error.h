/* The calling thread's last error message. */
#ifndef CLTICK_RUNTIME_ERROR_H
#define CLTICK_RUNTIME_ERROR_H

#include <cltick.h>

/* Stores the message for cltickGetLastError. It should name the field and the cause. An argument
 * may be the previous message. */
__attribute__((format(printf, 1, 2), cold)) void error_describe(const char *format, ...);

/* Logs and yields the code in one expression: return error_set(CL_INVALID_VALUE, "..."); */
#define error_set(code, ...) (error_describe(__VA_ARGS__), (code))

#endif
