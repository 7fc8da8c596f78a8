"""NumPy's sorting and searching."""

import operator
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array

from . import _axes, _layout, _types
from ._call import Call, Options, Source, Unpack, numpy_call, view
from ._layout import flat
from ._results import Counted
from .indexing import take


def _keys(array: Array, order: str | None, job: str) -> Array:
    keys = array if order is None else _layout.field(array, order)
    if keys.shape != array.shape:
        raise TypeError(f"{job} takes a field of one number, which {order!r} is not")
    _types.real(keys.dtype, job)
    return keys


def _sort(
    call: Call, axis: int | None, dtype: Any, out: Array | None, output: str, **fields: Any
) -> Source:
    """Sorts the arrays among `fields`, which have the source's shape, into the field `output`."""
    a = call.source
    axes = None if axis is None else _axes.some(a, operator.index(axis))
    if axes is not None:
        return _axes.sort(call, axes[0], dtype, out, output, fields)
    result = fields[output] = call.new((a.size,), dtype, out)
    fields["input"] = flat(call, fields["input"])
    if "values_input" in fields:
        fields["values_input"] = flat(call, a)
    call.run("Sort", count=a.size, device_count=call.count, **fields)
    return call.like_source(result)


def sort(
    a: Source,
    axis: int | None = -1,
    kind: str | None = None,
    order: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """A sorted copy, with NaNs last, or first when descending. `order` names a field of records.

    It is stable whatever `kind` and `stable` say. With `out=a` it works in place.

    >>> cltick.sort(a).get()
    array([1, 1, 3, 4, 5], dtype=int32)
    """
    call = numpy_call(a, options, count)
    items = call.source
    fields = {"input": _keys(items, order, "sort"), "descending": int(bool(descending))}
    if order is None:
        return _sort(call, axis, items.dtype, out, "output", **fields)
    return _sort(call, axis, items.dtype, out, "values_output", values_input=items, **fields)


def argsort(
    a: Source,
    axis: int | None = -1,
    kind: str | None = None,
    order: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    dtype: Any = None,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """The indices that sort the array stably, as int64 or as another `dtype` of 32 or 64 bits.

    >>> cltick.argsort(a).get()
    array([1, 3, 0, 2, 4])
    """
    call = numpy_call(a, options, count)
    dtype = np.dtype(dtype) if dtype is not None else _types.INDEX if out is None else out.dtype
    keys = _keys(call.source, order, "argsort")
    return _sort(
        call, axis, dtype, out, "output_indices", input=keys, descending=int(bool(descending))
    )


def unique(
    ar: Source,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Any:
    """The distinct items in order; on request their first indices, the inverse and their counts.

    >>> [part.get().tolist() for part in cltick.unique(a, return_counts=True)]
    [[1, 3, 4, 5], [2, 1, 1, 1]]
    """
    call = numpy_call(ar, options)
    a = call.source
    shape, extent = (a.size,), {"count": a.size, "device_count": call.count}
    ordered = call.temporary(shape, _types.real(a.dtype, "unique"))
    order = call.temporary(shape, _types.INDEX) if return_index or return_inverse else None
    call.run("Sort", input=flat(call, a), output=ordered, output_indices=order, **extent)

    values, found = call.new(shape, a.dtype, out), call.new_count()
    counts = call.new(shape, _types.INDEX) if return_counts else None
    runs = {"input": ordered, "output_count": found, **extent}
    if counts is None:
        call.run("Unique", output=values, **runs)
    else:
        call.run("RunLength", output=values, output_lengths=counts, **runs)
    results: list[Source] = [Counted(values, found)]

    # An item starts a run if it differs from the one before. All NaNs are one run.
    before = _types.element(a.dtype, "sorted", "i - 1")
    is_new = f"x != {before} && {before} == {before}"
    starts: dict[str, Any] = {"operands": {"sorted": ordered}, **extent}
    if return_index:
        firsts, here = call.new(shape, _types.INDEX), _types.element(a.dtype, "sorted", "i")
        predicate = f"i == 0 || {is_new.replace('x', here, 1)}"
        call.run("Compact", input=order, output=firsts, predicate=predicate, **starts)
        results.append(Counted(firsts, found))
    if return_inverse:
        ranks, inverse = call.temporary(shape, _types.INDEX), call.new(a.shape, _types.INDEX)
        call.run("Scan", input=ordered, output=ranks, map=f"i > 0 && {is_new}", **starts)
        call.run("Scatter", indices=order, columns=[(ranks, inverse)], **extent)
        results.append(call.like_source(inverse))
    if counts is not None:
        results.append(Counted(counts, found))
    return tuple(results) if len(results) > 1 else results[0]


def top_k(
    a: Source,
    k: int,
    *,
    axis: int | None = -1,
    mode: Literal["largest", "smallest"] = "largest",
    **options: Unpack[Options],
) -> tuple[Source, Source]:
    """The `k` largest or smallest items along `axis`, in order, and their indices.

    Ties go to the earlier item, and NaN counts as the largest.

    >>> [part.get().tolist() for part in cltick.top_k(a, 2)]
    [[5, 4], [4, 2]]
    """
    call = numpy_call(a, options)
    items, k = call.source, operator.index(k)
    _types.real(items.dtype, "top_k")
    if mode not in ("largest", "smallest"):
        raise ValueError(f"mode is 'largest' or 'smallest', not {mode!r}")
    length = _axes.items_along(items, axis)
    if k < 0 or k > length:
        raise ValueError(f"k must be from 0 to {length}, not {k}")
    fields = {"input": items, "descending": int(mode == "largest")}
    axes = None if axis is None else _axes.some(items, axis)
    results = []
    for dtype, output in (items.dtype, "output"), (_types.INDEX, "output_indices"):
        whole = _sort(call, axis, dtype, None, output, **fields)
        whole = whole.array if isinstance(whole, Counted) else whole
        shape = list(whole.shape)
        shape[axes[0] if axes else 0] = k
        first = view(whole, tuple(shape), whole.strides)
        results.append(call.like_source(_layout.copy(call, first, call.new(first.shape, dtype))))
    return results[0], results[1]


def searchsorted(
    a: Source,
    v: Any,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
    *,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """Where each of `v` would go in the sorted array: before its equals, or after them.

    >>> cltick.searchsorted(cltick.sort(a), [1, 4]).get()
    array([0, 3])
    """
    if side not in ("left", "right"):
        raise ValueError(f"side is 'left' or 'right', not {side!r}")
    call = numpy_call(a if sorter is None else take(a, sorter, **options), options)
    keys, key_count = call.source, call.forget_count()
    if len(keys.shape) != 1:
        raise ValueError(f"searchsorted takes an array with one axis, not shape {keys.shape}")
    _types.real(keys.dtype, "searchsorted")
    if isinstance(v, Counted):
        needles = call.take(v)
    else:
        needles = _layout.on_device(call, v if hasattr(v, "events") else _narrowed(v, keys.dtype))
    if call.is_counted and len(needles.shape) != 1:
        raise ValueError("values with a count on the device must have one axis")
    dtype = np.promote_types(keys.dtype, _types.real(needles.dtype, "searchsorted"))
    result = call.new(needles.shape, _types.INDEX, out)
    keys, needles = (_layout.converted(call, array, dtype) for array in (keys, needles))
    return call.like_source(search(call, keys, key_count, needles, side, result))


def _narrowed(values: Any, dtype: Any) -> Any:
    """Host values in that type if it holds them exactly, which saves converting the sorted keys."""
    values = np.asarray(values)
    if values.dtype.kind not in "iu" or dtype.kind not in "iu" or not values.size:
        return values
    fits = np.iinfo(dtype).min <= int(values.min()) and int(values.max()) <= np.iinfo(dtype).max
    return values.astype(dtype) if fits else values


def search(
    call: Call, keys: Array, key_count: Array | None, needles: Array, side: str, result: Array
) -> Array:
    operands = {"keys": _layout.packed(call, keys), "n": np.uint64(keys.size)}
    if key_count is not None:
        operands["counted"] = key_count
    stored = "half" if keys.dtype == np.float16 else _types.c_name(keys.dtype)
    real = _types.c_name(keys.dtype)
    goes_before = "key < x || (key == key && x != x)" if side == "left" else "key <= x || x != x"
    preamble = f"""ulong search(global const {stored} *keys, ulong high, {real} x) {{
        ulong low = 0;
        while (low < high) {{
            ulong middle = (low + high) / 2;
            {real} key = {_types.element(keys.dtype, "keys", "middle")};
            if ({goes_before}) low = middle + 1; else high = middle;
        }}
        return low;
    }}"""
    map = f"search(keys, {'n' if key_count is None else 'min(n, counted[0])'}, x)"
    return _layout.transform(
        call,
        result,
        map,
        input=needles,
        operands=operands,
        preamble=preamble,
        device_count=call.count,
    )
