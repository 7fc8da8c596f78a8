/* Every kernel shape, as {group, rows, registers, per_unit, extra}; tuning.h explains the fields.
 * Planning shrinks a shape to fit wide items and small devices. In a sweep, odd rows keep
 * local memory free of bank conflicts.
 *
 * For the sweeps, `extra` is how far ahead NVIDIA fetches, in KiB per compute unit, and it gives
 * short tiles to inputs of up to `per_unit` / 2 of them per unit. For segments it is how many items
 * and segments a group takes, in units of 256.
 *
 *   scan_wide      Results of more than 8 bytes.
 *   select_index   Selections that write indices, or items that are not one access wide.
 *   select_narrow  Selections of bytes.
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
/*     algorithm      NVIDIA                   other GPUs            tile code on a CPU   CPU */
TUNING(scan,          {256, 9, 64, 8, 20},     {256, 11, 0, 16, 0},  {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(scan_wide,     {128, 19, 0, 8, 20},     {256, 11, 0, 16, 0},  {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(reduce,        {256, 8, 64, 4, 0},      {256, 8, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 8, 0})
TUNING(select,        {256, 10, 64, 8, 22},    {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(select_index,  {128, 15, 0, 8, 22},     {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(select_narrow, {256, 7, 48, 8, 22},     {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(unique,        {256, 9, 64, 8, 22},     {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(scan_by_key,   {128, 18, 0, 8, 22},     {256, 6, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(reduce_by_key, {128, 14, 96, 8, 22},    {256, 6, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 256, 0, 1, 0})
TUNING(run_length,    {128, 15, 128, 8, 22},   {256, 5, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(mask,          {256, 4, 0, 64, 0},      {256, 4, 0, 64, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 8, 0})
TUNING(segments,      {64, 8, 64, 64, 4},      {64, 4, 0, 64, 8},    {16, 1, 0, 64, 8},   {1, 128, 0, 8, 128})
TUNING(sort,          {256, 40, 80, 3, 32},    {128, 64, 0, 8, 8},   {64, 128, 0, 8, 8},  {1, 128, 0, 1, 11})
TUNING(sort_pairs,    {256, 40, 128, 2, 32},   {128, 32, 0, 8, 8},   {64, 128, 0, 8, 8},  {1, 1, 0, 1, 0})
TUNING(sort_wide,     {256, 20, 128, 2, 40},   {128, 32, 0, 8, 8},   {64, 64, 0, 8, 8},   {1, 1, 0, 1, 0})
TUNING(sort_survey,   {1, 4, 0, 4, 32},        {1, 2, 0, 8, 8},      {1, 1, 0, 8, 2},     {1, 1, 0, 1, 0})
TUNING(gather,        {256, 4, 0, 1024, 0},    {256, 4, 0, 64, 0},   {64, 2, 0, 8, 0},    {1, 64, 0, 256, 0})
TUNING(histogram,     {1024, 2, 0, 2, 32},     {256, 4, 0, 8, 16},   {64, 1, 0, 8, 2},    {1, 128, 0, 1, 0})
/* clang-format on */
