"""NumPy's sorting and searching."""

from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _axes, _layout, _types
from ._call import Call, Options, Source, Unpack, numpy_call
from ._layout import flat
from ._results import Counted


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
    if axis is not None and _axes.some(a, axis) is not None:
        raise NotImplementedError("cltick cannot yet sort along one of an array's axes")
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
