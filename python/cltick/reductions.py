"""NumPy's reductions and running results."""

import functools
import operator
from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _axes, _snippets, _types
from ._axes import Axes
from ._call import Call, Options, Source, Unpack, numpy_call
from ._descriptor import Fields
from ._layout import flat, packed, unordered
from ._snippets import Op


@functools.cache
def _arithmetic(op: Op, source: Any, dtype: Any) -> tuple[Any, Fields]:
    """The result's type, and the fields that compute it."""
    if dtype is None:
        widens = op in ("sum", "product") and source.kind in "biu"
        dtype = source if not widens else np.uint64 if source.kind == "u" else np.int64
    dtype = np.dtype(dtype)
    # These operators give the right truth for booleans of any byte, and are quicker with no map.
    map = None if source == dtype else _types.conversion(source, dtype)
    return dtype, {"map": map, **_snippets.operator(op, dtype)}


def _require_items(call: Call, items: int, name: str) -> None:
    if not items:
        raise ValueError(f"an empty array has no {name}")
    if call.count is not None:
        call.forbid(
            call.count, -(2**63), 0, lambda _: ValueError(f"an empty array has no {name}")
        )


def _reduce(
    call: Call, axis: Axes, out: Array | None, keepdims: bool, dtype: Any, fields: Fields
) -> Array:
    a = call.source
    axes = None if axis is None else _axes.some(a, axis)
    if axes is not None:
        return _axes.reduce(call, axes, out, keepdims, dtype, "output", fields)
    result = call.new((1,) * a.ndim if keepdims else (), dtype, out)
    items = unordered(call, a)
    call.run("Reduce", count=a.size, device_count=call.count, input=items, output=result, **fields)
    return result


def _fold(op: Op, call: Call, axis: Axes, dtype: Any, out: Array | None, keepdims: bool) -> Array:
    if dtype is None and out is not None:
        dtype = out.dtype
    return _reduce(call, axis, out, keepdims, *_arithmetic(op, call.source.dtype, dtype))


def _extreme(op: Op, call: Call, axis: Axes, out: Array | None, keepdims: bool) -> Array:
    _require_items(call, _axes.items_along(call.source, axis), op)
    return _reduce(call, axis, out, keepdims, *_arithmetic(op, call.source.dtype, None))


def _position(op: Op, call: Call, axis: int | None, out: Array | None, keepdims: bool) -> Array:
    a = call.source
    _types.real(a.dtype, f"arg{op}")
    _require_items(call, _axes.items_along(a, axis), f"arg{op}")
    fields = _snippets.operator(op, _types.INDEX) | {"map": _types.conversion(a.dtype, a.dtype)}
    axes = None if axis is None else _axes.some(a, axis)
    if axes is not None:
        return _axes.reduce(call, axes, out, keepdims, _types.INDEX, "output_indices", fields)
    result = call.new((1,) * a.ndim if keepdims else (), _types.INDEX, out)
    items = flat(call, a)
    call.run(
        "Reduce", count=a.size, device_count=call.count, input=items, output_index=result, **fields
    )
    return result


def _running(op: Op, call: Call, axis: int | None, dtype: Any, out: Array | None) -> Source:
    a = call.source
    dtype, fields = _arithmetic(
        op, a.dtype, out.dtype if dtype is None and out is not None else dtype
    )
    axes = None if axis is None else _axes.some(a, operator.index(axis))
    if axes is not None:
        result, rows = call.new(a.shape, dtype, out), _axes.rows_of(a.shape, axes[0], axes[0])
        call.run("ScanRows", input=packed(call, a), output=result, **rows, **fields)
        return result
    result = call.new((a.size,), dtype, out)
    call.run(
        "Scan", count=a.size, device_count=call.count, input=flat(call, a), output=result, **fields
    )
    return call.like_source(result)


def sum(
    a: Source,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The sum. Integers and booleans are added in 64 bits.

    >>> cltick.sum(a).get()
    array(14)
    """
    return _fold("sum", numpy_call(a, options), axis, dtype, out, keepdims)


def prod(
    a: Source,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The product. Integers and booleans are multiplied in 64 bits.

    >>> cltick.prod(a).get()
    array(60)
    """
    return _fold("product", numpy_call(a, options), axis, dtype, out, keepdims)


def min(
    a: Source,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The least item, or NaN if there is one.

    >>> cltick.min(a).get()
    array(1, dtype=int32)
    """
    return _extreme("min", numpy_call(a, options), axis, out, keepdims)


def max(
    a: Source,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The greatest item, or NaN if there is one.

    >>> cltick.max(a).get()
    array(5, dtype=int32)
    """
    return _extreme("max", numpy_call(a, options), axis, out, keepdims)


def argmin(
    a: Source,
    axis: int | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The index of the first least item, or of the first NaN.

    >>> cltick.argmin(a).get()
    array(1)
    """
    return _position("min", numpy_call(a, options), axis, out, keepdims)


def argmax(
    a: Source,
    axis: int | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """The index of the first greatest item, or of the first NaN.

    >>> cltick.argmax(a).get()
    array(4)
    """
    return _position("max", numpy_call(a, options), axis, out, keepdims)


def any(
    a: Source,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """Whether some item is not zero.

    >>> cltick.any(a > 4).get()
    array(True)
    """
    return _fold("or", numpy_call(a, options), axis, _types.BOOL, out, keepdims)


def all(
    a: Source,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Array:
    """Whether no item is zero.

    >>> cltick.all(a > 4).get()
    array(False)
    """
    return _fold("and", numpy_call(a, options), axis, _types.BOOL, out, keepdims)


def count_nonzero(
    a: Source,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """How many items are not zero.

    >>> cltick.count_nonzero(a > 2).get()
    array(3)
    """
    call = numpy_call(a, options)
    return _reduce(
        call, axis, out, keepdims, _types.INDEX, {"map": _types.nonzero(call.source.dtype)}
    )


def cumsum(
    a: Source,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """The running sums.

    >>> cltick.cumsum(a).get()
    array([ 3,  4,  8,  9, 14])
    """
    return _running("sum", numpy_call(a, options), axis, dtype, out)


def cumprod(
    a: Source,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """The running products.

    >>> cltick.cumprod(a).get()
    array([ 3,  3, 12, 12, 60])
    """
    return _running("product", numpy_call(a, options), axis, dtype, out)
