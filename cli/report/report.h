/* cltick report */
#ifndef CLTICK_CLI_REPORT_REPORT_H
#define CLTICK_CLI_REPORT_REPORT_H

int report_main(int argc, char **argv);

#endif
