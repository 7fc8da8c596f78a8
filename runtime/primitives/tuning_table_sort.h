/* The rows of tuning_table.h for the primitives that are not sweeps.
 *
 * For the sort, a row is one item for each work-item, `per_unit` groups should be resident at once,
 * and on the GPU class up to `extra` KiB of keys are ranked directly. The CPU class has only the
 * first of its rows, where `rows` is the KiB in a bucket and `extra` the most bits in a digit.
 *
 *   sort         Bare keys of up to 4 bytes.
 *   sort_pairs   Keys and values of up to 4 bytes each.
 *   sort_wide    Wider ones.
 *   sort_survey  The first reading, which has the sort's `group`. `extra` is the most copies of
 *                each counter, as it is for the histogram.
 *   gather       A row is one access for each work-item; on the CPU class, 256 of them. */

/* clang-format off */
TUNING(sort,          {256, 40, 80, 3, 32},   {128, 64, 0, 8, 8},     {64, 128, 0, 8, 8},   {1, 128, 0, 1, 11})
TUNING(sort_pairs,    {256, 40, 128, 2, 32},  {128, 32, 0, 8, 8},     {64, 128, 0, 8, 8},   {1, 1, 0, 1, 0})
TUNING(sort_wide,     {256, 20, 128, 2, 40},  {128, 32, 0, 8, 8},     {64, 64, 0, 8, 8},    {1, 1, 0, 1, 0})
TUNING(sort_survey,   {1, 4, 0, 4, 32},       {1, 2, 0, 8, 8},        {1, 1, 0, 8, 2},      {1, 1, 0, 1, 0})
TUNING(gather,        {256, 4, 0, 1024, 0},   {256, 4, 0, 64, 0},     {64, 2, 0, 8, 0},     {1, 64, 0, 256, 0})
TUNING(histogram,     {1024, 2, 0, 2, 32},    {256, 4, 0, 8, 16},     {64, 1, 0, 8, 2},     {1, 128, 0, 1, 0})
/* clang-format on */
