"""NumPy's unique, of numbers and of slices."""

import functools
import math
from typing import Any

from pyopencl.array import Array

from . import _layout, _types
from ._call import Call, Options, Shape, Source, Unpack, numpy_call
from ._descriptor import limit
from ._results import Counted

# The distinct items, their first indices, the inverse and the counts, where they were wanted.
_Parts = tuple[Counted, Array | None, Array | None, Array | None]


def _places(call: Call, shape: Shape, is_wanted: bool) -> Array:
    """Indices that the caller does not get are dropped while the device still writes them."""
    return call.new(shape, _types.INDEX) if is_wanted else call.temporary(shape, _types.INDEX)


def _of_numbers(call: Call, wanted: tuple[bool, bool, bool], out: Array | None) -> _Parts:
    with_firsts, with_inverse, with_counts = wanted
    a = call.source
    size, shape, count = a.size, (a.size,), call.count
    ordered = call.temporary(shape, a.dtype)
    order = call.temporary(shape, _types.INDEX) if with_firsts or with_inverse else None
    items = {"input": _layout.flat(call, a), "map": _types.conversion(a.dtype, a.dtype)}
    call.run("Sort", count=size, device_count=count, output=ordered, output_indices=order, **items)

    values, found = call.new(shape, a.dtype, out), call.new_count()
    counts = call.new(shape, _types.INDEX) if with_counts else None
    call.run(
        "Unique" if counts is None else "RunLength",
        count=size,
        device_count=count,
        input=ordered,
        output=values,
        output_lengths=counts,
        output_count=found,
    )
    if order is None:
        return Counted(values, found), None, None, counts

    firsts, inverse = _places(call, shape, with_firsts), _places(call, a.shape, with_inverse)
    call.run(
        "Unique",
        count=size,
        device_count=count,
        input=ordered,
        statement="if (after > before) firsts[before] = order[i]; inverse[order[i]] = after - 1;",
        operands={"order": order},
        writes={"firsts": firsts, "inverse": inverse},
    )
    return Counted(values, found), firsts, inverse, counts


@functools.cache
def _comparisons(dtype: Any) -> str:
    """For slices of `n` numbers. As in NumPy, NaN sorts last and makes its slice distinct."""
    name = _types.c_name(dtype)
    head = f"(global const {'half' if dtype == 'f2' else name} *items, long n, long a, long b)"
    x, y = (_types.element(dtype, "items", f"{start} * n + k") for start in "ab")
    loop = f"for (long k = 0; k < n; k++) {{ {name} x = {x}, y = {y};"
    return f"""bool precedes{head} {{
        {loop} if (x != y && (x == x || y == y)) return x < y || y != y; }}
        return false;
    }}
    bool differs{head} {{
        {loop} if (x != y) return true; }}
        return false;
    }}"""


def _of_slices(call: Call, axis: int, wanted: tuple[bool, bool, bool], out: Array | None) -> _Parts:
    with_firsts, with_inverse, with_counts = wanted
    if axis and out is not None:
        raise ValueError("unique takes out= only along the first axis")
    front = _layout.packed(call, _layout.moved_axis(call.source, axis, 0))
    size, shape, preamble = front.shape[0], front.shape[:1], _comparisons(front.dtype)
    slices = {"items": front, "n": math.prod(front.shape[1:])}
    places, order, starts = (call.temporary(shape, _types.INDEX) for _ in range(3))
    call.run(
        "SortBy",
        count=size,
        input=_layout.transform(call, places, "i"),
        output=order,
        less="precedes(items, n, a, b)",
        preamble=preamble,
        operands=slices,
    )

    firsts, inverse = _places(call, shape, with_firsts), _places(call, shape, with_inverse)
    values, found = call.new(front.shape, front.dtype, out), call.new_count()
    call.run(
        "Compact",
        count=size,
        input=order,
        output=firsts,
        output_indices=starts,
        output_count=found,
        predicate="!i || differs(items, n, order[i - 1], x)",
        statement="inverse[x] = after - 1;",
        preamble=preamble,
        operands=slices | {"order": order},
        writes={"inverse": inverse},
    )
    if front.size:
        call.run(
            "Gather",
            count=size,
            device_count=found,
            indices=firsts,
            indexed_limit=limit(size),
            columns=[(_layout.rows(call, front), _layout.output_rows(call, values))],
        )
    counts = call.new(shape, _types.INDEX) if with_counts else None
    if counts is not None:
        map = "(i + 1 < *found ? starts[i + 1] : n) - starts[i]"
        operands = {"starts": starts, "found": found, "n": size}
        _layout.transform(call, counts, map, device_count=found, operands=operands)
    return Counted(_layout.moved_axis(values, 0, axis), found, axis), firsts, inverse, counts


def unique(
    ar: Source,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Any:
    """The distinct items in order; on request their first indices, the inverse and their counts.

    With `axis`, the items are the slices along it.

    >>> [part.get().tolist() for part in cltick.unique(a, return_counts=True)]
    [[1, 3, 4, 5], [2, 1, 1, 1]]
    """
    call = numpy_call(ar, options)
    a = call.source
    _types.real(a.dtype, "unique")
    axis = None if axis is None else _layout.checked_axis(axis, a.ndim)
    wanted = return_index, return_inverse, return_counts
    if axis is None or a.ndim == 1:
        parts = _of_numbers(call, wanted, out)
    else:
        parts = _of_slices(call, axis, wanted, out)
    values, firsts, inverse, counts = parts
    results: list[Source] = [values]
    if return_index:
        results.append(Counted(firsts, values.count))
    if return_inverse:
        results.append(call.like_source(inverse))
    if return_counts:
        results.append(Counted(counts, values.count))
    return tuple(results) if len(results) > 1 else values
