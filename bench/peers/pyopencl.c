/* PyOpenCL, in an embedded Python, on the benchmark's own queue and buffers. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "bench/contender.h"

EMBED_SOURCE(script, SOURCE_FILE("peers/pyopencl_peer.py"));

/* The script's `plan`, or NULL if it does not load. */
static PyObject *load_planner(void)
{
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.install_signal_handlers = 0;
    PyConfig_SetBytesString(&config, &config.executable, PYTHON_EXECUTABLE);
    PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status) || PyRun_SimpleString(script) != 0)
        return NULL;
    return PyObject_GetAttrString(PyImport_AddModule("__main__"), "plan");
}

static const char *algorithm_of(const struct workload *w)
{
    if (w->width > 1 || w->stride > 1 || w->offset || w->type == CLTICK_F16 || w->mask_type ||
        w->to_indices || w->value_type || w->descending || w->joined || workload_is_special_sort(w))
        return NULL;
    static const char *const names[HISTOGRAM + 1] = {
        [SCAN] = "scan",     [REDUCE] = "reduce", [COMPACT] = "compact", [PARTITION] = "partition",
        [UNIQUE] = "unique", [SORT] = "sort",     [GATHER] = "gather"};
    return w->primitive > HISTOGRAM || w->op == OP_ARGMIN || w->op == OP_XOR ? NULL
                                                                             : names[w->primitive];
}

static PyObject *describe_arrays(const struct job *job)
{
    PyObject *arrays = PyList_New(ROLE_COUNT);
    for (enum role role = INPUT; role < ROLE_COUNT; role++) {
        const struct array *array = &job->arrays[role];
        char type[16];
        (void)snprintf(type, sizeof type, "%c%d", "uif"[array->view.kind],
                       (int)array -> view.bits / 8);
        PyList_SET_ITEM(arrays, role,
                        Py_BuildValue("(Ns)", PyLong_FromVoidPtr(array->buffer), type));
    }
    return arrays;
}

static void *pyopencl_open(struct job *job)
{
    static PyObject *planner;
    const struct workload *w = &job->workload;
    if (algorithm_of(w) && !Py_IsInitialized())
        planner = load_planner();
    if (!algorithm_of(w) || !planner)
        return NULL;
    const char *op = w->op == OP_MIN ? "min" : w->op == OP_MAX ? "max" : "sum";
    PyObject *work = PyObject_CallFunction(
        planner, "ssiNNny#", algorithm_of(w), op, w->exclusive, PyLong_FromVoidPtr(job->queue),
        describe_arrays(job), (Py_ssize_t)job->count, &job->limit, (Py_ssize_t)sizeof job->limit);
    if (!work)
        PyErr_Print();
    if (work != Py_None)
        return work;
    Py_DECREF(work);
    return NULL;
}

static const char *pyopencl_run(void *work, double *device_ns)
{
    (void)device_ns;
    PyObject *result = PyObject_CallNoArgs(work);
    if (!result) {
        PyErr_Print();
        return "Python raised an exception";
    }
    Py_DECREF(result);
    return NULL;
}

static void pyopencl_close(void *work)
{
    Py_DECREF(work);
}

const struct contender bench_peer = {"pyopencl",     OPENCL_PEER, pyopencl_open, pyopencl_run,
                                     pyopencl_close, NULL,        NULL};
