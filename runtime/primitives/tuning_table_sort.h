/* The rows of tuning_table.h for the primitives that are not sweeps. */

/* clang-format off */
TUNING(sort,          {256, 16, 0, 8, 0},     {256, 8, 0, 16, 0},     {64, 3, 0, 8, 0},     {1, 128, 0, 1, 0})
TUNING(sort_pairs,    {256, 16, 0, 8, 0},     {256, 8, 0, 16, 0},     {64, 3, 0, 8, 0},     {1, 128, 0, 1, 0})
TUNING(sort_count,    {256, 4, 0, 8, 0},      {256, 4, 0, 16, 0},     {64, 3, 0, 8, 0},     {1, 128, 0, 1, 0})
TUNING(gather,        {256, 4, 0, 64, 0},     {256, 4, 0, 64, 0},     {64, 2, 0, 8, 0},     {1, 128, 0, 8, 0})
TUNING(histogram,     {512, 4, 0, 4, 32},     {256, 4, 0, 8, 16},     {64, 1, 0, 8, 2},     {1, 128, 0, 1, 0})
/* clang-format on */
