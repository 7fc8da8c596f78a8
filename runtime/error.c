#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a compiler's diagnostics about a snippet. */
enum { MESSAGE_SIZE = 2048 };

static _Thread_local char message[MESSAGE_SIZE];

void error_describe(const char *format, ...)
{
    char text[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof message);
}

const char *cltickGetLastError(void)
{
    return message;
}
