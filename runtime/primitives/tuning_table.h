/* Every kernel shape, as {group, rows, registers, per_unit, extra}; tuning.h explains the fields.
 * Planning shrinks a shape to fit wide items and small devices. Sweeps want odd rows, which keep
 * local memory free of bank conflicts.
 *
 * For the sweeps, `extra` is how far ahead NVIDIA fetches, in KiB per compute unit, and it gives
 * short tiles to inputs of up to `per_unit` / 2 of them per unit. For segments it is how many items
 * and segments a group takes, in units of 256. */

/* clang-format off */
/*     algorithm      NVIDIA                  other GPUs            tile code on a CPU   CPU */
TUNING(scan,          {256, 9, 64, 8, 20},    {256, 11, 0, 16, 0},  {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(scan_wide,     {128, 19, 0, 8, 20},    {256, 11, 0, 16, 0},  {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(reduce,        {256, 8, 64, 4, 0},     {256, 8, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 8, 0})
TUNING(select,        {256, 10, 64, 8, 22},   {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(select_index,  {128, 15, 0, 8, 22},    {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(select_narrow, {256, 7, 48, 8, 22},    {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(unique,        {256, 9, 64, 8, 22},    {256, 9, 0, 8, 0},    {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(scan_by_key,   {128, 18, 0, 8, 22},    {256, 6, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(reduce_by_key, {128, 14, 96, 8, 22},   {256, 6, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(run_length,    {128, 15, 128, 8, 22},  {256, 5, 0, 16, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 1, 0})
TUNING(mask,          {256, 4, 0, 64, 0},     {256, 4, 0, 64, 0},   {64, 2, 0, 8, 0},    {1, 128, 0, 8, 0})
TUNING(segments,      {64, 8, 64, 64, 4},     {64, 4, 0, 64, 8},    {16, 1, 0, 64, 8},   {1, 128, 0, 8, 128})
/* clang-format on */

#include "runtime/primitives/tuning_table_sort.h"
