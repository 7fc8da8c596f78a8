/* Shapes as text: in CLTICK_TUNING's form, in the saved file, and as rows of families.c. */
#ifndef CLTICK_CLI_TUNE_SAVE_H
#define CLTICK_CLI_TUNE_SAVE_H

#include "runtime/primitives/device/tuning_file.h"

/* ALGORITHM.FIELD=N for each field that differs from `base`, or from 0. The caller frees it. */
char *shape_text(enum algorithm algorithm, struct shape shape, const struct shape *base);

void shape_print_row(enum algorithm algorithm, struct shape shape);

/* Makes the file's folder. These two complain if they fail. */
bool save_prepare(const struct tuning_file *file);

/* Replaces the file with `device->saved`, or removes it if that is the table. */
bool save(const struct tuning_description *device, const char *title);

#endif
