/* The CLTICK_* environment variables. */
#ifndef CLTICK_RUNTIME_SETTINGS_H
#define CLTICK_RUNTIME_SETTINGS_H

enum settings_kernels {
    SETTINGS_KERNELS_AUTO,
    SETTINGS_KERNELS_GPU,
    SETTINGS_KERNELS_CPU,
    SETTINGS_KERNELS_PORTABLE,
    SETTINGS_KERNELS_SUBGROUP,
    SETTINGS_KERNELS_PLAIN
};

enum settings_check { SETTINGS_CHECK_AUTO, SETTINGS_CHECK_ALWAYS, SETTINGS_CHECK_NEVER };

/* A text is NULL when its variable is unset or empty. */
struct settings {
    enum settings_kernels kernels; /* CLTICK_KERNELS */
    enum settings_check check;     /* CLTICK_CHECK */
    const char *cache_dir;         /* CLTICK_CACHE_DIR */
    const char *tuning;            /* CLTICK_TUNING */
    const char *dump_kernels;      /* CLTICK_DUMP_KERNELS */
    const char *recording;         /* CLTICK_RECORDING, which `cltick run` sets */
};

/* Reads the environment at the first call. A mistyped name or value is reported on stderr and left
 * at its default. A set-uid or set-gid program gets the defaults. */
const struct settings *settings_get(void);

/* Reports a value that only its user can judge, in the same way. */
void settings_reject(const char *name, const char *value, const char *expected);

/* The same for a file of settings. */
void settings_reject_file(const char *path, const char *fault, const char *advice);

#endif
