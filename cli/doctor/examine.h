/* The examinations of one device. Each gives a part of the JSON report. */
#ifndef CLTICK_CLI_DOCTOR_EXAMINE_H
#define CLTICK_CLI_DOCTOR_EXAMINE_H

#include "cli/doctor/rig.h"

/* NULL past the last type of command. */
const char *command_name(size_t number);

/* {"with": "true"}, or on the bare driver {"without": "no QUEUED", "sample": ...}. The sample is
 * the previous kernel's END, the command's four times and the next one's START. NULL if there is no
 * such command. */
json_t *examine_command(const struct rig *rig, size_t number);

/* These need cltick. A figure that cannot be had is null. */
json_t *examine_clock(const struct rig *rig);
json_t *examine_launches(const struct rig *rig);
json_t *examine_copies(const struct rig *rig);
json_t *examine_score(const struct rig *rig);

/* For each primitive, "right" or what is the matter with it. */
json_t *examine_primitives(const struct rig *rig);

#endif
