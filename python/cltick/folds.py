"""The general forms of the scans and reductions, and of the transform.

The items of an array with several axes are its rows. `count`, an array of one integer, shortens
the input on the device. docs/python.md describes the snippets.
"""

from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _axes, _layout, _snippets, _types
from ._call import Call, Shape, Source, Unpack
from ._descriptor import Fields, limit
from ._layout import rows
from ._results import Counted
from ._snippets import Code, Op, Operands, start


class Mapped(Code, total=False):
    """The type of the results, and their array."""

    dtype: Any
    result_type: str | None
    out: Array | None


class Arithmetic(Mapped, total=False):
    """What is folded, and how."""

    map: str | None
    combine: str | None
    identity: str | None


def _initial(given: Any, dtype: Any) -> Any:
    if hasattr(given, "events"):
        raise TypeError("initial is a value on the host: use the array's get()")
    value = np.array(given, dtype)
    if dtype.kind in "biu" and (value != given).any():
        raise ValueError(f"initial={given!r} does not fit {dtype}: give another dtype=")
    return value


def _index(call: Call, index: Array) -> Array:
    """It was made before the operands had brought their checks."""
    return call.checked(index) if call.checks else index


def _fold(
    primitive: str,
    call: Call,
    op: Op | None,
    length: int | Shape,
    fields: Fields,
    /,
    dtype: Any = None,
    map: str | None = None,
    combine: str | None = None,
    identity: str | None = None,
    out: Array | None = None,
    **code: Any,
) -> Array:
    """Gives `length` results of a primitive on the source's rows, or a shape of its numbers'."""
    source, is_guess = call.source, dtype is None and out is None
    by_rows = isinstance(length, int)
    if is_guess:
        dtype = _snippets.default_type(source, op, map, by_rows)
    else:
        dtype = out.dtype if dtype is None and out is not None else np.dtype(dtype)
    if combine is not None and identity is not None and op == "sum":
        fields |= _snippets.custom_operator(combine, identity, dtype)
    elif combine is not None or identity is not None:
        raise ValueError("give either op, or both combine and identity")
    elif op:
        fields |= _snippets.operator(op, dtype)
    if code:
        fields |= _snippets.code(call, **code)
    # A type of the caller's own stands for a whole row.
    inner = () if code.get("result_type") and not is_guess else source.shape[1:]
    result = call.new((length, *inner) if isinstance(length, int) else length, dtype, out)
    if fields.get("initial") is not None:
        fields["initial"] = np.full(inner, _initial(fields["initial"], dtype))
    fields["input"] = rows(call, source) if by_rows else _layout.packed(call, source)
    fields["output"] = rows(call, result) if by_rows else result
    _snippets.run_mapped(call, primitive, dtype, is_guess, map, fields)
    return result


def _along(call: Call, axis: int) -> tuple[int, Fields]:
    if call.count is not None:
        raise TypeError("axis= needs a known length: use the array's trim()")
    axis = _layout.checked_axis(axis, call.source.ndim)
    return axis, dict(_axes.rows_of(call.source.shape, axis, axis))


def reduce(
    source: Source,
    op: Op = "sum",
    *,
    axis: int | None = None,
    return_index: bool = False,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Any:
    """An array of one item: all items, or their maps, folded by `op` or `combine`.

    With `axis`, the numbers along it are folded. With `return_index`, which is for "min" and "max",
    it gives a pair whose second part says where the first such item is, or -1.

    >>> cltick.reduce(a, map="x * scale", operands={"scale": 0.5}, dtype=np.float32).get()
    array([7.], dtype=float32)
    """
    call, rest = start(source, count, how)
    if axis is None:
        index = call.new((1,), _types.INDEX) if return_index else None
        fields = {"count": call.length, "device_count": call.count, "output_index": index}
        result = _fold("Reduce", call, op, 1, fields, **rest)
    else:
        axis, fields = _along(call, axis)
        shape = call.source.shape[:axis] + call.source.shape[axis + 1 :]
        index = fields["output_indices"] = call.new(shape, _types.INDEX) if return_index else None
        result = _fold("ReduceRows", call, op, shape, fields, **rest)
    return (result, _index(call, index)) if return_index else result


def scan(
    source: Source,
    op: Op = "sum",
    *,
    axis: int | None = None,
    exclusive: bool = False,
    initial: Any = None,
    total: Array | None = None,
    statement: str | None = None,
    writes: Operands | None = None,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Source:
    """The running results, of the items or of the numbers along `axis`.

    `initial` goes before the first item, and `total` receives the last. `statement` also sees the
    prefix `before` and `after` each item.

    >>> cltick.scan(a, "max").get()
    array([3, 3, 4, 4, 5], dtype=int32)
    """
    call, rest = start(source, count, how)
    if axis is not None:
        if any(each is not None for each in (initial, total, statement, writes)):
            raise ValueError("a scan along an axis has no initial, total or statement")
        fields = _along(call, axis)[1] | {"exclusive": bool(exclusive)}
        return _fold("ScanRows", call, op, call.source.shape, fields, **rest)
    fields = {"count": call.length, "device_count": call.count, "initial": initial}
    fields["exclusive"] = bool(exclusive)
    if total is not None:
        fields["total"] = _layout.output_rows(call, call.take_whole(total, "total"))
        if not total.size:
            raise ValueError("total must have room for an item")
    return call.like_source(
        _fold("Scan", call, op, call.length, fields, statement=statement, writes=writes, **rest)
    )


def scan_by_key(
    keys: Source,
    source: Source,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Source:
    """The running results, starting afresh at each run of equal keys.

    >>> cltick.scan_by_key(to_device(queue, np.array([7, 7, 8, 8, 8])), a).get()
    array([ 3,  4,  4,  5, 10], dtype=int32)
    """
    call, rest = start(source, count, how)
    fields = {"keys": _layout.keys(call, keys), "exclusive": bool(exclusive)}
    fields |= {"count": call.length, "device_count": call.count}
    return call.like_source(_fold("ScanByKey", call, op, call.length, fields, **rest))


def reduce_by_key(
    keys: Source,
    source: Source,
    op: Op = "sum",
    *,
    room: int | None = None,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> tuple[Counted, Counted]:
    """The first key and the folded items of each run of equal keys.

    >>> groups, totals = cltick.reduce_by_key(to_device(queue, np.array([7, 7, 8, 8, 8])), a)
    >>> groups.get(), totals.get()
    (array([7, 8]), array([ 4, 10], dtype=int32))
    """
    call, rest = start(source, count, how)
    fields = {"keys": _layout.keys(call, keys), "count": call.length, "device_count": call.count}
    whole, room = call.take(keys), call.length if room is None else room
    fields["output_limit"] = limit(room)
    firsts, runs = call.new((room, *whole.shape[1:]), whole.dtype), call.new_count()
    fields |= {"output_keys": rows(call, firsts), "output_count": runs}
    folded = _fold("ReduceByKey", call, op, int(room), fields, **rest)
    return Counted(firsts, runs), Counted(folded, runs)


def segmented_reduce(
    source: Array,
    offsets: Array | int,
    op: Op = "sum",
    *,
    return_index: bool = False,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Any:
    """Result s folds the items from offsets[s] up to offsets[s + 1]. `count` counts segments.

    `return_index` is as for `reduce`, and counts from the segment's start.

    >>> cltick.segmented_reduce(a, to_device(queue, np.array([0, 2, 2, 5]))).get()
    array([ 4,  0, 10], dtype=int32)
    """
    call, rest = start(source, None, how)
    fields = _layout.segments(call, offsets, count)
    segments = fields["count"]
    index = fields["output_indices"] = call.new((segments,), _types.INDEX) if return_index else None
    result = _fold("ReduceRows", call, op, segments, fields, **rest)
    return (result, _index(call, index)) if return_index else result


def segmented_scan(
    source: Array,
    offsets: Array | int,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Array:
    """The running results within each segment. Items in no segment are not written.

    >>> cltick.segmented_scan(a, to_device(queue, np.array([0, 2, 2, 5]))).get()
    array([ 3,  4,  4,  5, 10], dtype=int32)
    """
    call, rest = start(source, None, how)
    fields = _layout.segments(call, offsets, count) | {"exclusive": bool(exclusive)}
    return _fold("ScanRows", call, op, call.length, fields, **rest)


def transform(
    source: Source,
    expression: str,
    /,
    *,
    statement: str | None = None,
    writes: Operands | None = None,
    count: Array | None = None,
    **how: Unpack[Mapped],
) -> Source:
    """The value of an expression, which is the `map`, for each item.

    >>> cltick.transform(a, "x * 10 + (int)i").get()
    array([30, 11, 42, 13, 54], dtype=int32)
    """
    call, rest = start(source, count, how)
    fields = {"count": call.length, "device_count": call.count}
    rest |= {"statement": statement, "writes": writes}
    return call.like_source(
        _fold("Transform", call, None, call.length, fields, map=expression, **rest)
    )


def for_each(
    source: Source,
    statement: str,
    *,
    writes: Operands,
    count: Array | None = None,
    **how: Unpack[Code],
) -> None:
    """Runs the statement once for each item. It may write to the arrays in `writes`.

    >>> backwards = a.copy()
    >>> cltick.for_each(a, "to[4 - i] = x;", writes={"to": backwards})
    >>> backwards.get()
    array([5, 1, 4, 1, 3], dtype=int32)
    """
    call, rest = start(source, count, how)
    fields = _snippets.code(call, statement=statement, writes=writes, **rest)
    fields["input"] = rows(call, call.source)
    _snippets.run(call, "Transform", fields | {"count": call.length, "device_count": call.count})
