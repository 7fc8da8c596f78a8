/* cltick doctor: grades each device's timestamps, without and with cltick. */
#ifndef CLTICK_CLI_DOCTOR_DOCTOR_H
#define CLTICK_CLI_DOCTOR_DOCTOR_H

int doctor_main(int argc, char **argv);

#endif
