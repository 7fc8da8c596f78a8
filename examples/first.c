#include <cltick.h>
#include <err.h>
#include <stdio.h>

int main(void)
{
    cl_uint sums[] = {3, 1, 4, 1, 5};
    cltick_array array = {.host = sums, .type = CLTICK_U32};
    if (cltickScan(NULL, &(cltick_scan_desc){.input = array, .output = array, .count = 5}))
        errx(1, "%s", cltickGetLastError());
    printf("%u %u %u %u %u\n", sums[0], sums[1], sums[2], sums[3], sums[4]);
}
