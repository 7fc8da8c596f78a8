/* Tries out a driver whose times failed a check, with work whose length the host measures, and sets
 * the device's methods by what it finds. */
#ifndef CLTICK_RUNTIME_TIME_CALIBRATION_H
#define CLTICK_RUNTIME_TIME_CALIBRATION_H

#include "runtime/time/probe.h"

enum { CALIBRATION_BYTES = 16 << 20 };

/* The probe's buffer has CALIBRATION_BYTES. */
cl_int calibration_run(const struct probe *probe);

#endif
