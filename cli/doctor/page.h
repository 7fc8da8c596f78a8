/* The report as tables for the terminal. */
#ifndef CLTICK_CLI_DOCTOR_PAGE_H
#define CLTICK_CLI_DOCTOR_PAGE_H

#include <jansson.h>

void page_print(const json_t *report);

/* The same as Markdown, with what it takes to give each driver a row in the table of drivers. */
void page_print_issue(const json_t *report);

#endif
