/* The report as tables for the terminal. */
#ifndef CLTICK_CLI_DOCTOR_PAGE_H
#define CLTICK_CLI_DOCTOR_PAGE_H

#include <jansson.h>

void page_print(const json_t *report);

#endif
