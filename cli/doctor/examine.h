/* The examinations of one device. Each gives a part of the JSON report. */
#ifndef CLTICK_CLI_DOCTOR_EXAMINE_H
#define CLTICK_CLI_DOCTOR_EXAMINE_H

#include "cli/doctor/rig.h"

/* {"kernel": "true", "marker": "no QUEUED", ...} */
json_t *examine_commands(const struct rig *rig);

/* These need cltick. A figure that cannot be had is null. */
json_t *examine_clock(const struct rig *rig);
json_t *examine_launches(const struct rig *rig);
json_t *examine_copies(const struct rig *rig);
json_t *examine_score(const struct rig *rig);

#endif
