"""PyOpenCL's side of the benchmark. Kernels are built and outputs allocated outside the timing."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.algorithm import RadixSort
from pyopencl.array import Array, take
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool, dtype_to_ctype

warnings.simplefilter("ignore", cl.CompilerWarning)

Work = Callable[[], object]

# What copy_if, partition and unique scan and write, here into outputs that already exist.
SELECTIONS = {
    "compact": ("in[i] < limit", ""),
    "partition": ("in[i] < limit", "else rest[i - item] = in[i];"),
    "unique": ("i == 0 || in[i] != in[i - 1]", ""),
}


def operator(op: str, dtype: Any) -> tuple[str, str]:
    """The operator's expression and its identity."""
    if op == "sum":
        return "a + b", "0"
    if dtype.kind == "f":
        return f"{op}(a, b)", "INFINITY" if op == "min" else "-INFINITY"
    limits = np.iinfo(dtype)
    return f"{op}(a, b)", str(limits.max if op == "min" else limits.min)


def plan_fold(algorithm: str, op: str, exclusive: bool, source: Any, output: Any) -> Work:
    combine, identity = operator(op, output.dtype)
    arguments = f"__global const {dtype_to_ctype(source.dtype)} *in"
    if algorithm == "reduce":
        reduce = ReductionKernel(
            source.context, output.dtype, identity, combine, "in[i]", arguments
        )
        pool = MemoryPool(ImmediateAllocator(source.queue))
        return lambda: reduce(source, out=output, allocator=pool)
    arguments += f", __global {dtype_to_ctype(output.dtype)} *out"
    store = "out[i] = prev_item;" if exclusive else "out[i] = item;"
    # Its scan has no types narrower than 32 bits.
    wide = output.dtype if output.dtype.itemsize >= 4 else np.dtype(np.int32)
    scan = GenericScanKernel(source.context, wide, arguments, "in[i]", combine, identity, store)
    return lambda: scan(source, output)


def plan_selection(algorithm: str, arrays: list[Any], limit: bytes) -> Work:
    source, _, _, output, rest, count = arrays
    keep, otherwise = SELECTIONS[algorithm]
    item = dtype_to_ctype(source.dtype)
    select = GenericScanKernel(
        source.context,
        np.uint32,
        f"{item} *in, {item} *out, {item} *rest, unsigned *count, {item} limit",
        f"({keep}) ? 1 : 0",
        "a + b",
        "0",
        f"if (item != prev_item) out[prev_item] = in[i]; {otherwise}"
        "if (i + 1 == N) *count = item;",
    )
    threshold = np.frombuffer(limit, source.dtype)[0]
    return lambda: select(source, output, output if rest is None else rest, count, threshold)


def plan_sort(source: Any, output: Any) -> Work:
    arguments = f"{dtype_to_ctype(source.dtype)} *keys"
    sort = RadixSort(source.context, arguments, "keys[i]", ["keys"], key_dtype=source.dtype)
    pool = MemoryPool(ImmediateAllocator(source.queue))

    def work() -> None:
        (result,), _ = sort(source, key_bits=8 * source.dtype.itemsize, allocator=pool)
        cl.enqueue_copy(source.queue, output.data, result.data, byte_count=source.nbytes)

    return work


def plan(
    algorithm: str,
    op: str,
    exclusive: bool,
    queue_handle: int,
    buffers: list[tuple[int, str]],
    count: int,
    limit: bytes,
) -> Work | None:
    """The job's work, given each role's buffer and type in the order of `enum role`."""
    queue = cl.CommandQueue.from_int_ptr(queue_handle)

    def wrap(handle: int, dtype: str) -> Any:
        buffer = cl.Buffer.from_int_ptr(handle)
        shape = (count,) if buffer.size >= count * np.dtype(dtype).itemsize else ()
        return Array(queue, shape, dtype, data=buffer)

    arrays = [wrap(handle, dtype) if handle else None for handle, dtype in buffers]
    source: Any = arrays[0]
    output: Any = arrays[3]
    if algorithm in ("scan", "reduce"):
        work = plan_fold(algorithm, op, exclusive, source, output)
    elif algorithm in SELECTIONS:
        work = plan_selection(algorithm, arrays, limit)
    elif algorithm == "gather":
        return lambda: (take(source, arrays[1], out=output), queue.finish())
    elif source.dtype.kind == "u":
        work = plan_sort(source, output)
    else:
        return None
    return lambda: (work(), queue.finish())
