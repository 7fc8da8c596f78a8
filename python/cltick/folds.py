"""The general forms of the scans and reductions, and of the transform.

The items of an array with several axes are its rows. `count`, an array of one integer, shortens
the input on the device. docs/python.md describes the snippets.
"""

from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets
from ._call import Call, Options, Source, Unpack, limit
from ._layout import rows
from ._results import Counted
from ._snippets import Op, Operands


class Arithmetic(Options, total=False):
    """What is folded, and how."""

    dtype: Any
    map: str | None
    combine: str | None
    identity: str | None
    operands: Operands | None
    preamble: str | None
    out: Array | None


def _fold(
    primitive: str,
    call: Call,
    op: Op | None,
    length: int,
    fields: dict[str, Any],
    dtype: Any = None,
    map: str | None = None,
    combine: str | None = None,
    identity: str | None = None,
    operands: Operands | None = None,
    preamble: str | None = None,
    out: Array | None = None,
) -> Array:
    """Runs a primitive on the call's source, and gives its `length` results."""
    source, is_guess = call.source, dtype is None and out is None
    if is_guess:
        dtype = _snippets.default_type(source, op, map)
    else:
        dtype = out.dtype if dtype is None and out is not None else np.dtype(dtype)
    if combine is not None and identity is not None and op == "sum":
        fields |= _snippets.custom_operator(combine, identity, dtype)
    elif combine is not None or identity is not None:
        raise ValueError("give either op, or both combine and identity")
    elif op:
        fields |= _snippets.operator(op, dtype)
    fields["operands"] = _snippets.operands_of(call, operands, fields.pop("writes", None))
    result = call.new((length, *source.shape[1:]), dtype, out)
    if fields.get("initial") is not None:
        fields["initial"] = np.full(result.shape[1:], fields["initial"], dtype)
    _snippets.run_mapped(
        call,
        primitive,
        dtype,
        is_guess,
        map,
        input=rows(call, source),
        output=rows(call, result),
        preamble=preamble,
        **fields,
    )
    return result


def _start(source: Source, count: Array | None, how: Any) -> tuple[Call, dict[str, Any]]:
    """Takes the options that every function has out of `how`, and gives the rest."""
    options = how.pop("queue", None), how.pop("allocator", None), how.pop("wait_for", None)
    return Call(source, count, *options), how


def reduce(
    source: Source, op: Op = "sum", *, count: Array | None = None, **how: Unpack[Arithmetic]
) -> Array:
    """An array of one item: all items, or their maps, folded by `op` or `combine`.

    >>> cltick.reduce(a, map="x * scale", operands={"scale": 0.5}, dtype=np.float32).get()
    array([7.], dtype=float32)
    """
    call, rest = _start(source, count, how)
    fields = {"count": call.length, "device_count": call.count}
    return _fold("Reduce", call, op, 1, fields, **rest)


def scan(
    source: Source,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    initial: Any = None,
    total: Array | None = None,
    statement: str | None = None,
    writes: Operands | None = None,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Source:
    """The running results. `initial` goes before the first item, and `total` receives the last.

    `statement` also sees the prefix `before` and `after` each item.

    >>> cltick.scan(a, "max").get()
    array([3, 3, 4, 4, 5], dtype=int32)
    """
    call, rest = _start(source, count, how)
    fields = {"count": call.length, "device_count": call.count, "initial": initial}
    fields |= {"exclusive": bool(exclusive), "statement": statement, "writes": writes}
    if total is not None:
        fields["total"] = _layout.output_rows(call, total)
    return call.like_source(_fold("Scan", call, op, call.length, fields, **rest))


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
    call, rest = _start(source, count, how)
    fields = {"keys": _layout.keys(call, keys), "exclusive": bool(exclusive)}
    fields |= {"count": call.length, "device_count": call.count}
    return call.like_source(_fold("ScanByKey", call, op, call.length, fields, **rest))


def reduce_by_key(
    keys: Source,
    source: Source,
    op: Op = "sum",
    *,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> tuple[Counted, Counted]:
    """The first key and the folded items of each run of equal keys.

    >>> groups, totals = cltick.reduce_by_key(to_device(queue, np.array([7, 7, 8, 8, 8])), a)
    >>> groups.get(), totals.get()
    (array([7, 8]), array([ 4, 10], dtype=int32))
    """
    call, rest = _start(source, count, how)
    fields = {"keys": _layout.keys(call, keys), "count": call.length, "device_count": call.count}
    whole = call.take(keys)
    firsts, runs = call.new(whole.shape, whole.dtype), call.new_count()
    fields |= {"output_keys": rows(call, firsts), "output_count": runs}
    folded = _fold("ReduceByKey", call, op, call.length, fields, **rest)
    return Counted(firsts, runs), Counted(folded, runs)


def segmented_reduce(
    source: Array,
    offsets: Array,
    op: Op = "sum",
    *,
    count: Array | None = None,
    **how: Unpack[Arithmetic],
) -> Array:
    """Result s folds the items from offsets[s] up to offsets[s + 1]. `count` counts segments.

    >>> cltick.segmented_reduce(a, to_device(queue, np.array([0, 2, 2, 5]))).get()
    array([ 4,  0, 10], dtype=int32)
    """
    call, rest = _start(source, None, how)
    segments, bounds = _layout.segments(call, offsets)
    fields = {"count": segments, "device_count": count, "input_limit": limit(call.length)}
    return _fold("SegmentedReduce", call, op, segments, fields | {"offsets": bounds}, **rest)


def segmented_scan(
    source: Array,
    offsets: Array,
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
    call, rest = _start(source, None, how)
    segments, bounds = _layout.segments(call, offsets)
    fields = {"count": segments, "device_count": count, "exclusive": bool(exclusive)}
    fields["rows"] = {"offsets": bounds, "item_limit": limit(call.length)}
    return _fold("ScanRows", call, op, call.length, fields, **rest)


def transform(
    source: Source, expression: str, /, *, count: Array | None = None, **how: Unpack[Arithmetic]
) -> Source:
    """The value of an expression, which is the `map`, for each item.

    >>> cltick.transform(a, "x * 10 + (int)i").get()
    array([30, 11, 42, 13, 54], dtype=int32)
    """
    call, rest = _start(source, count, how)
    fields = {"count": call.length, "device_count": call.count}
    return call.like_source(
        _fold("Transform", call, None, call.length, fields, map=expression, **rest)
    )


def for_each(
    source: Source,
    statement: str,
    *,
    writes: Operands,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    **options: Unpack[Options],
) -> None:
    """Runs the statement once for each item. It may write to the arrays in `writes`.

    >>> backwards = a.copy()
    >>> cltick.for_each(a, "to[4 - i] = x;", writes={"to": backwards})
    >>> backwards.get()
    array([5, 1, 4, 1, 3], dtype=int32)
    """
    call = Call(source, count, **options)
    call.run(
        "Transform",
        count=call.length,
        device_count=call.count,
        input=rows(call, call.source),
        statement=statement,
        operands=_snippets.operands_of(call, operands, writes),
        preamble=preamble,
    )
