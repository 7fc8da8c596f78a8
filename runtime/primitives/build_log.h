/* Reading a compiler's log. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_BUILD_LOG_H
#define CLTICK_RUNTIME_PRIMITIVES_BUILD_LOG_H

#include "runtime/primitives/outline.h"

struct error_place {
    /* Empty if the log gives no place. */
    struct token file;
    /* The file is a part of the source, named by a #line directive, and not a header. */
    bool is_in_source;
};

struct error_place build_log_first_error(const char *source, const char *log);

#endif
