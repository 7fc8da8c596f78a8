"""NumPy's sorting and searching."""

import operator
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array

from . import _axes, _layout, _types
from ._call import Call, Options, Shape, Source, Unpack, numpy_call
from ._layout import flat
from ._results import Counted
from .indexing import take


def _keys(array: Array, order: str | None, job: str) -> Array:
    keys = array if order is None else _layout.field(array, order)
    if keys.shape != array.shape:
        raise TypeError(f"{job} takes a field of one number, which {order!r} is not")
    _types.real(keys.dtype, job)
    return keys


def _along(call: Call, axis: int | None) -> tuple[Shape, int, dict[str, Any]]:
    """The source's shape, flat if it is taken whole; the axis in that; the fields that say so."""
    a = call.source
    axes = None if axis is None else _axes.some(a, operator.index(axis))
    if axes is None:
        return (a.size,), 0, {"count": a.size, "device_count": call.count}
    return a.shape, axes[0], _axes.rows_of(a.shape, axes[0], axes[0])


def _sort(
    call: Call, axis: int | None, dtype: Any, out: Array | None, output: str, **fields: Any
) -> Source:
    """Sorts the arrays among `fields`, which have the source's shape, into the field `output`."""
    shape, axis, extent = _along(call, axis)
    result = fields[output] = call.new(shape, dtype, out)
    if len(shape) > 1 and _axes.are_single(call.source, [axis]):
        if output != "output_indices":
            return _layout.copy_packed(call, call.source, result)
        # The sort itself refuses the types that cannot be indices.
        if dtype in ("i4", "u4", "i8", "u8"):
            call.wait_for = [*call.wait_for, *call.source.events]
            return _layout.transform(call, result, "0")
    fields["input"] = flat(call, fields["input"])
    if "values_input" in fields:
        fields["values_input"] = flat(call, call.source)
    call.run("SortRows" if len(shape) > 1 else "Sort", **extent, **fields)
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


def top_k(
    a: Source,
    k: int,
    *,
    axis: int | None = -1,
    mode: Literal["largest", "smallest"] = "largest",
    out: tuple[Array | None, Array | None] | None = None,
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
    shape, axis, extent = _along(call, axis)
    if k < 0 or k > shape[axis]:
        raise ValueError(f"k must be from 0 to {shape[axis]}, not {k}")
    shape = (*shape[:axis], k, *shape[axis + 1 :])
    out = (None, None) if out is None else out
    if not isinstance(out, tuple) or len(out) != 2:
        raise TypeError("out is a pair of arrays, for the values and the indices")
    values, indices = call.new(shape, items.dtype, out[0]), call.new(shape, _types.INDEX, out[1])
    call.run(
        "TopKRows" if len(shape) > 1 else "TopK",
        input=flat(call, items),
        output=values,
        output_indices=indices,
        k=k,
        smallest=int(mode == "smallest"),
        **extent,
    )
    return call.like_source(values), call.like_source(indices)


def searchsorted(
    a: Source,
    v: Any,
    side: Literal["left", "right"] = "left",
    sorter: Any = None,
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
    call = numpy_call(a, options)
    keys = call.source if sorter is None else _in_order(call, a, sorter)
    key_count = call.forget_count()
    if len(keys.shape) != 1:
        raise ValueError(f"searchsorted takes an array with one axis, not shape {keys.shape}")
    _types.real(keys.dtype, "searchsorted")
    if isinstance(v, Counted):
        needles = call.take(v)
    else:
        needles = _layout.on_device(call, v if hasattr(v, "events") else _narrowed(v, keys.dtype))
    dtype = np.promote_types(keys.dtype, _types.real(needles.dtype, "searchsorted"))
    result = call.new(needles.shape, _types.INDEX, out)
    keys, needles = (_layout.converted(call, array, dtype) for array in (keys, needles))
    call.run(
        "Search",
        count=call.numbers_in(needles),
        device_count=call.count,
        input=needles,
        keys=keys,
        key_count=keys.size,
        device_key_count=key_count,
        output_lower=result if side == "left" else None,
        output_upper=result if side == "right" else None,
    )
    return call.like_source(result)


def _in_order(call: Call, a: Source, sorter: Any) -> Array:
    """The source's items in the sorter's order. The call goes on with the sorter's count."""
    if not isinstance(sorter, Counted):
        sorter = _layout.on_device(call, sorter)
    shape = (sorter.array if isinstance(sorter, Counted) else sorter).shape
    if shape != call.source.shape:
        raise ValueError(f"sorter must have shape {call.source.shape}, not {shape}")
    call.forget_count()
    room = call.temporary(shape, a.dtype)
    how: Options = {"queue": call.queue, "wait_for": call.wait_for, "label": call.label}
    return call.take(take(a, sorter, out=room, **how))


def _narrowed(values: Any, dtype: Any) -> Any:
    """Host values in that type if it holds them exactly, which saves converting the sorted keys."""
    values = np.asarray(values)
    if values.dtype.kind not in "iu" or dtype.kind not in "iu" or not values.size:
        return values
    fits = np.iinfo(dtype).min <= int(values.min()) and int(values.max()) <= np.iinfo(dtype).max
    return values.astype(dtype) if fits else values
