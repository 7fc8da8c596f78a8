/* cltick tune: searches the primitives' shapes on one device, and saves the fastest. */
#ifndef CLTICK_CLI_TUNE_TUNE_H
#define CLTICK_CLI_TUNE_TUNE_H

int tune_main(int argc, char **argv);

#endif
