"""Times each NumPy name through Python: cltick's beside PyOpenCL's, NumPy's and CuPy's.

A figure is the median wall time, in microseconds, from a warm call to its finished result, which
stays on the device. Every library takes memory from a pool. Each result is checked against NumPy's
first. --python-cost instead gives the CPU time that a call spends in Python, with the library's
own function replaced by one that does nothing.
"""

import argparse
import ctypes
import functools
import importlib.util
import statistics
import time
import timeit
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from unittest import mock

import cltick
import cltick_native
import numpy as np
import pyopencl as cl
import pyopencl.algorithm
import pyopencl.array
import pyopencl.scan
import pyopencl.tools
from cltick import _library

Work = Callable[[Any, Any], Any]

# Each takes a library with NumPy's names, and that library's copy of the data.
CASES: dict[str, Work] = {
    "sum": lambda xp, d: xp.sum(d.ints),
    "prod": lambda xp, d: xp.prod(d.signs),
    "min": lambda xp, d: xp.min(d.floats),
    "max": lambda xp, d: xp.max(d.floats),
    "argmin": lambda xp, d: xp.argmin(d.floats),
    "argmax": lambda xp, d: xp.argmax(d.floats),
    "any": lambda xp, d: xp.any(d.none),
    "all": lambda xp, d: xp.all(d.signs),
    "count_nonzero": lambda xp, d: xp.count_nonzero(d.half),
    "cumsum": lambda xp, d: xp.cumsum(d.ints),
    "cumprod": lambda xp, d: xp.cumprod(d.signs),
    "sort": lambda xp, d: xp.sort(d.ints),
    "argsort": lambda xp, d: xp.argsort(d.places),
    "flatnonzero": lambda xp, d: xp.flatnonzero(d.half),
    "compress": lambda xp, d: xp.compress(d.half, d.ints),
    "unique": lambda xp, d: xp.unique(d.ints),
    "searchsorted": lambda xp, d: xp.searchsorted(d.ordered, d.ints),
    "bincount": lambda xp, d: xp.bincount(d.small),
    "histogram": lambda xp, d: xp.histogram(d.floats, 256, (0, 1))[0],
    "top_k": lambda xp, d: largest(xp, d.ints, 100),
    "sum rows": lambda xp, d: xp.sum(d.table, 1),
    "sum columns": lambda xp, d: xp.sum(d.table, 0),
    "cumsum rows": lambda xp, d: xp.cumsum(d.table, 1),
    "sort rows": lambda xp, d: xp.sort(d.table),
    "take": lambda xp, d: xp.take(d.ints, d.places),
    "put": lambda xp, d: (xp.put(d.target, d.places, d.ints), d.target)[1],
}

# Further cases for --python-cost alone.
COST_CASES: dict[str, Work] = {
    "reduce": lambda xp, d: xp.reduce(d.ints, map="x * k[i] + m", operands={"k": d.small, "m": 3}),
    "scan": lambda xp, d: xp.scan(d.ints, "max"),
    "transform": lambda xp, d: xp.transform(d.floats, "x * k", operands={"k": 0.5}),
    "compact": lambda xp, d: xp.compact(d.ints, "x > k", operands={"k": 3}),
    "reduce_by_key": lambda xp, d: xp.reduce_by_key(d.small, d.ints),
    "sort_by_key": lambda xp, d: xp.sort_by_key(d.ints, d.small),
    "gather": lambda xp, d: xp.gather(d.places, d.ints),
    "histogram all": lambda xp, d: xp.histogram(d.floats),
}


def largest(xp: Any, values: Any, k: int) -> Any:
    if xp is cltick:
        return cltick.top_k(values, k)[0]
    return xp.sort(values[xp.argpartition(values, -k)[-k:]])[::-1]


def make_data(size: int) -> dict[str, Any]:
    random = np.random.default_rng(1)
    return {
        "ints": random.integers(0, 2**31, size, np.int32),
        "ordered": np.sort(random.integers(0, 2**31, size, np.int32)),
        "small": random.integers(0, 1000, size, np.int32),
        "table": random.integers(0, 2**31, (size // 256, 256), np.int32),
        "floats": random.random(size, np.float32),
        "signs": random.choice(np.int32([-1, 1]), size),
        "half": random.random(size) < 0.5,
        "none": np.zeros(size, np.int8),
        "places": random.permutation(size).astype(np.int32),
        "target": np.zeros(size, np.int32),
    }


def pyopencl_cases(context: cl.Context) -> dict[str, Work]:
    """The nearest that PyOpenCL has. Its selections give the whole array and a count."""
    array, copy_if = cl.array, cl.algorithm.copy_if
    sort = cl.algorithm.RadixSort(context, "int *a", key_expr="a[i]", sort_arg_names=["a"])
    return {
        "sum": lambda _, d: array.sum(d.ints, np.dtype(np.int64)),
        "min": lambda _, d: array.min(d.floats),
        "max": lambda _, d: array.max(d.floats),
        "any": lambda _, d: d.none.any(),
        "all": lambda _, d: d.signs.all(),
        "cumsum": lambda _, d: array.cumsum(d.ints, np.dtype(np.int64)),
        "sort": lambda _, d: sort(d.ints, key_bits=32, allocator=d.ints.allocator)[0][0],
        "compress": lambda _, d: cltick.Counted(
            *copy_if(d.ints, "keep[i]", [("keep", d.half.view(np.int8))])[:2]
        ),
        "take": lambda _, d: array.take(d.ints, d.places),
        "put": lambda _, d: array.multi_put([d.ints], d.places, out=[d.target])[0],
    }


def wall_time(work: Callable[[], Any], finish: Callable[[], Any], seconds: float) -> float:
    """A call that takes longer than `seconds` is timed once."""
    samples: list[float] = []
    while seconds > 0:
        start = time.perf_counter()
        result = work()
        finish()
        samples.append(time.perf_counter() - start)
        seconds -= samples[-1]
        del result
    return statistics.median(samples) * 1e6


def compare(queue: cl.CommandQueue, pool: Any, size: int, options: Any) -> None:
    host = make_data(size)

    def copied(copy: Callable[[Any], Any]) -> SimpleNamespace:
        return SimpleNamespace(**{name: copy(values) for name, values in host.items()})

    device = copied(lambda values: cl.array.to_device(queue, values, pool))
    libraries: dict[str, tuple[Any, Any, dict[str, Work], Any]] = {
        "NumPy": (np, copied(np.copy), CASES, lambda: None),
        "cltick": (cltick, device, CASES, queue.finish),
        "PyOpenCL": (None, device, pyopencl_cases(queue.context), queue.finish),
    }
    if importlib.util.find_spec("cupy"):
        import cupy

        libraries["CuPy"] = (cupy, copied(cupy.asarray), CASES, cupy.cuda.Device().synchronize)

    print(f"\n{size:<16}" + "".join(f"{name:>12}" for name in libraries))
    ratios: dict[str, list[float]] = {name: [] for name in libraries}
    for case in options.cases or CASES:
        expected, times = CASES[case](np, libraries["NumPy"][1]), {}
        for name, (xp, data, cases, finish) in libraries.items():
            if case in cases:
                if name != "NumPy":
                    np.testing.assert_allclose(
                        cases[case](xp, data).get(), expected, 1e-9, 0, True, name
                    )
                times[name] = wall_time(lambda: cases[case](xp, data), finish, options.seconds)
        for name, taken in times.items():
            ratios[name].append(taken / times["cltick"])
        print(f"{case:<16}" + "".join(f"{times.get(name, np.nan):12.1f}" for name in libraries))
    means = (statistics.geometric_mean(each or [np.nan]) for each in ratios.values())
    print(f"{'over cltick':<16}" + "".join(f"{mean:11.2f}x" for mean in means))


def python_cost(queue: cl.CommandQueue, pool: Any, options: Any) -> None:
    host, calls = make_data(1024), 200
    data = SimpleNamespace(**{name: cl.array.to_device(queue, host[name], pool) for name in host})
    done = cl.enqueue_marker(queue)
    done.wait()

    # The stand-in is a C function with the same signature, so ctypes still does all its work.
    def hollow(name: str) -> Any:
        nothing = ctypes.CDLL(cltick_native.LIBRARY)["cltickResumeRecording"]
        nothing.argtypes = _library.function(name).argtypes
        return nothing

    def adopt(_: int, __: bool, make: Any = cl.Event.from_int_ptr, at: int = done.int_ptr) -> Any:
        return make(at, True)

    with mock.patch.multiple("cltick._descriptor", function=hollow, _adopt_event=adopt):
        cases = CASES | COST_CASES
        for case in options.cases or cases:
            timer = timeit.Timer(
                functools.partial(cases[case], cltick, data), timer=time.thread_time
            )
            print(f"{case:<16}{min(timer.repeat(50, calls)) / calls * 1e6:8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="default: all")
    parser.add_argument("--size", type=int, action="append", help="default: 1024 and 2^24")
    parser.add_argument("--seconds", type=float, default=0.2, help="for each figure")
    parser.add_argument("--python-cost", action="store_true")
    options = parser.parse_args()
    known = CASES | COST_CASES if options.python_cost else CASES
    if unknown := set(options.cases) - set(known):
        parser.error(f"the cases are {', '.join(known)}; not {', '.join(unknown)}")
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    print(f"{queue.device.name}, PyOpenCL {cl.VERSION_TEXT}, NumPy {np.__version__}")
    if options.python_cost:
        python_cost(queue, pool, options)
    else:
        for size in options.size or [1024, 2**24]:
            compare(queue, pool, size, options)


if __name__ == "__main__":
    main()
