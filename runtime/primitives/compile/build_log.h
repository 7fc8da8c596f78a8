/* Reading a compiler's log. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_BUILD_LOG_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_BUILD_LOG_H

#include "runtime/primitives/compile/tokens.h"

struct error_place {
    /* The part of the source, as its #line directive names it. Empty if the log gives no place. */
    struct token file;
    /* If not, the error may really lie in a header. */
    bool is_certain;
};

struct error_place build_log_first_error(const char *source, const char *log);

#endif
