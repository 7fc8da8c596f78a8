/* Extension functions go straight to the driver, past loader and layers. So the look-up of those
 * that enqueue, or create a queue, gives a stand-in of ours. */
#ifndef CLTICK_ICD_EXTENSIONS_H
#define CLTICK_ICD_EXTENSIONS_H

#include "icd/hooks.h"

/* Ours for `name`, or `function` if there is none. */
any_function extensions_wrap(const char *name, any_function function);

/* The same for the functions that only a recording times. */
any_function meter_wrap(const char *name, any_function function);

#endif
