/* Bins particles into a grid, as a neighbour search does at every time step: cell keys, sort,
 * gather, run-length, offsets. Nothing is read back between the steps, though only the device knows
 * how many cells are occupied.
 *
 * usage: particles [COUNT] */
#include "example.h"

#include <stdbool.h>
#include <string.h>

enum { CELLS_PER_SIDE = 128, DEFAULT_COUNT = 1000000, LARGEST_COUNT = 1 << 28 };
enum { KEYS, SORT, GATHER, RUN_LENGTH, OFFSETS, STEP_COUNT };

/* Positions are in cells, so a cell's coordinates are their whole parts. */
static const char *source =
    "kernel void cell_keys(global const float4 *positions, global uint *keys,\n"
    "                      uint side)\n"
    "{\n"
    "    uint4 cell = convert_uint4(positions[get_global_id(0)]);\n"
    "    keys[get_global_id(0)] = (cell.z * side + cell.y) * side + cell.x;\n"
    "}\n";

struct grid {
    size_t count;
    cl_kernel cell_keys;
    cl_mem positions, ids, keys, order;
    /* The particles in cell order. Occupied cell c is cells[c], and its particles start at
     * starts[c]. */
    cl_mem binned_positions, binned_ids, cells, starts, cell_count;
};

static cltick_array words(cl_mem buffer)
{
    return (cltick_array){.buffer = buffer, .type = CLTICK_U32};
}

static cltick_array vectors(cl_mem buffer)
{
    return (cltick_array){.buffer = buffer, .type = CLTICK_F32, .width = 4};
}

static void bin_particles(cl_command_queue queue, const struct grid *grid, cl_event *events)
{
    const cltick_array keys = words(grid->keys), order = words(grid->order);
    const cltick_array starts = words(grid->starts), cell_count = words(grid->cell_count);
    const cltick_column columns[] = {{vectors(grid->positions), vectors(grid->binned_positions)},
                                     {words(grid->ids), words(grid->binned_ids)}};
    size_t count = grid->count;

    const cltick_sort_desc sort = {
        .count = count, .input = keys, .output = keys, .output_indices = order};
    const cltick_gather_desc gather = {
        .count = count, .indices = order, .columns = columns, .column_count = 2};
    const cltick_run_length_desc run_length = {.count = count,
                                               .input = keys,
                                               .output = words(grid->cells),
                                               .output_lengths = starts,
                                               .output_count = cell_count};
    const cltick_scan_desc offsets = {.count = count,
                                      .device_count = cell_count,
                                      .input = starts,
                                      .output = starts,
                                      .exclusive = CL_TRUE};

    require(clEnqueueNDRangeKernel(queue, grid->cell_keys, 1, NULL, &count, NULL, 0, NULL,
                                   &events[KEYS]));
    if (cltickEnqueueSort(queue, &sort, 0, NULL, &events[SORT]) ||
        cltickEnqueueGather(queue, &gather, 0, NULL, &events[GATHER]) ||
        cltickEnqueueRunLength(queue, &run_length, 0, NULL, &events[RUN_LENGTH]) ||
        cltickEnqueueScan(queue, &offsets, 0, NULL, &events[OFFSETS]))
        errx(1, "%s", cltickGetLastError());
    require(clFinish(queue));
}

static struct grid make_grid(const struct example *cl, cl_float4 *positions, size_t count)
{
    cl_uint *ids = example_allocate(count * sizeof *ids), side = CELLS_PER_SIDE;
    for (cl_uint i = 0; i < count; i++)
        ids[i] = i;
    struct grid grid = {.count = count,
                        .positions = example_buffer(cl, count * sizeof *positions, positions),
                        .ids = example_buffer(cl, count * sizeof *ids, ids),
                        .keys = example_buffer(cl, count * sizeof *ids, NULL),
                        .order = example_buffer(cl, count * sizeof *ids, NULL),
                        .binned_positions = example_buffer(cl, count * sizeof *positions, NULL),
                        .binned_ids = example_buffer(cl, count * sizeof *ids, NULL),
                        .cells = example_buffer(cl, count * sizeof *ids, NULL),
                        .starts = example_buffer(cl, count * sizeof *ids, NULL),
                        .cell_count = example_buffer(cl, sizeof *ids, NULL)};
    free(ids);

    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    grid.cell_keys = clCreateKernel(program, "cell_keys", NULL);
    require(clReleaseProgram(program));
    require(clSetKernelArg(grid.cell_keys, 0, sizeof grid.positions, &grid.positions));
    require(clSetKernelArg(grid.cell_keys, 1, sizeof grid.keys, &grid.keys));
    require(clSetKernelArg(grid.cell_keys, 2, sizeof side, &side));
    return grid;
}

static cl_uint cell_of(cl_float4 position)
{
    cl_uint x = (cl_uint)position.s[0], y = (cl_uint)position.s[1], z = (cl_uint)position.s[2];
    return (z * CELLS_PER_SIDE + y) * CELLS_PER_SIDE + x;
}

/* Each particle must be in its own cell's stretch, in its first order, and so there only once. */
static bool check_and_release(const struct example *cl, const struct grid *grid,
                              const cl_float4 *positions)
{
    size_t count = grid->count;
    cl_uint *cell_count = example_take(cl, grid->cell_count, sizeof *cell_count);
    cl_uint *cells = example_take(cl, grid->cells, *cell_count * sizeof *cells);
    cl_uint *starts = example_take(cl, grid->starts, *cell_count * sizeof *starts);
    cl_uint *ids = example_take(cl, grid->binned_ids, count * sizeof *ids);
    cl_float4 *binned = example_take(cl, grid->binned_positions, count * sizeof *binned);
    printf("%zu particles in %u of %d^3 cells\n", count, *cell_count, CELLS_PER_SIDE);

    bool right = *cell_count > 0 && starts[0] == 0;
    for (size_t i = 0, cell = 0; i < count && right; i++) {
        if (cell + 1 < *cell_count && starts[cell + 1] == i) {
            cell++;
            right = cells[cell] > cells[cell - 1];
        }
        right &= ids[i] < count && (i == starts[cell] || ids[i] > ids[i - 1]) &&
                 cell_of(binned[i]) == cells[cell] && (i + 1 < count || cell + 1 == *cell_count);
        for (int axis = 0; axis < 3 && right; axis++)
            right = binned[i].s[axis] == positions[ids[i]].s[axis];
    }
    void *copies[] = {cell_count, cells, starts, ids, binned};
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
        free(copies[i]);
    cl_mem others[] = {grid->positions, grid->ids, grid->keys, grid->order};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        require(clReleaseMemObject(others[i]));
    require(clReleaseKernel(grid->cell_keys));
    return right;
}

int main(int argc, char **argv)
{
    char *end = "";
    size_t count = argc > 1 ? strtoul(argv[1], &end, 10) : DEFAULT_COUNT;
    if (*end || count == 0 || count > LARGEST_COUNT || argc > 2)
        errx(2, "the one argument is a number of particles, from 1 to %d", LARGEST_COUNT);

    /* A cloud that is densest in the middle, so that many cells stay empty. */
    cl_float4 *positions = example_allocate(count * sizeof *positions);
    for (size_t i = 0; i < count; i++)
        for (int turn = 0; turn < 3 * 4; turn++)
            positions[i].s[turn % 3] += (float)(example_random() % (CELLS_PER_SIDE * 64)) / 256;

    struct example cl = example_open();
    struct grid grid = make_grid(&cl, positions, count);
    const char *names[] = {"cell keys", "sort", "gather", "run-length", "offsets"};
    /* The first time step builds the kernels, so the second is shown. */
    for (int time_step = 0; time_step < 2; time_step++) {
        cl_event events[STEP_COUNT];
        bin_particles(cl.queue, &grid, events);
        for (int step = 0; step < STEP_COUNT; step++) {
            if (time_step > 0)
                printf("  %-12s %9.3f ms\n", names[step], example_milliseconds(events[step]));
            require(clReleaseEvent(events[step]));
        }
    }
    bool right = check_and_release(&cl, &grid, positions);
    puts(right ? "Checked: all correct" : "Checked: WRONG");
    free(positions);
    example_close(&cl);
    return right ? 0 : 1;
}
