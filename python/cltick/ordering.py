"""The general forms of the primitives that sort items, or that work on sorted ones.

Each gives a tuple: the keys, then any values in the same order, then with `return_index` where each
key came from. The items of an array with several axes are its rows.
"""

import operator
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Options, Source, Unpack
from ._descriptor import Fields
from ._layout import flat, rows
from ._results import Counted
from ._snippets import Code


def _companions(
    call: Call, fields: Fields, length: int, values: Source | None, return_index: bool
) -> list[Array]:
    """Makes the results that follow the keys, and adds them to the fields."""
    results, pairs = _layout.columns(call, [] if values is None else [values], length)
    if pairs:
        [(fields["values_input"], fields["values_output"])] = pairs
    if return_index:
        fields["output_indices"] = call.new((length,), _types.INDEX)
        results.append(fields["output_indices"])
    return results


def _new_keys(call: Call, fields: Fields, length: int, out: Array | None, job: str) -> Array:
    if len(call.source.shape) != 1:
        raise ValueError(f"{job} takes keys with one axis, not shape {call.source.shape}")
    keys = call.new((length,), _types.real(call.source.dtype, job), out)
    fields |= {"input": flat(call, call.source), "output": keys}
    return keys


def sort_by_key(
    keys: Source,
    *values: Source,
    map: str | None = None,
    dtype: Any = None,
    descending: bool = False,
    return_index: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Code],
) -> tuple[Source, ...]:
    """A stable sort. With `map`, the keys are its values; to move the items, give them as values.

    >>> [part.get().tolist() for part in cltick.sort_by_key(a, a, map="x % 3")]
    [[0, 1, 1, 1, 2], [3, 1, 4, 1, 5]]
    """
    call, rest = _snippets.start(keys, count, how)
    fields, is_guess = _snippets.code(call, **rest), dtype is None and out is None
    if map is None and dtype is not None:
        raise ValueError("dtype is the type of a map, and there is none")
    if is_guess:
        dtype = _snippets.default_number(call.source, map)
    dtype = _types.real(
        out.dtype if dtype is None and out is not None else np.dtype(dtype), "sorting"
    )
    results = _companions(call, fields, call.length, values[0] if values else None, return_index)
    if len(values) > 1:
        results[1:1], fields["columns"] = _layout.columns(call, values[1:], call.length)
    ordered = call.new((call.length,), dtype, out)
    fields |= {"count": call.length, "device_count": call.count, "descending": bool(descending)}
    fields |= {"input": rows(call, call.source), "output": ordered}
    _snippets.run_mapped(call, "Sort", dtype, is_guess, map, fields)
    return call.like_source(ordered), *[call.like_source(each) for each in results]


def sort_by(
    source: Source,
    less: str,
    values: Source | None = None,
    *,
    return_index: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Code],
) -> Any:
    """A stable sort, where the snippet `less` says whether `a` must go before `b`.

    Without `values` or `return_index` it gives the items alone.

    >>> cltick.sort_by(a, "a % 2 < b % 2").get()
    array([4, 3, 1, 1, 5], dtype=int32)
    """
    call, rest = _snippets.start(source, count, how)
    fields = _snippets.code(call, **rest)
    others = _companions(call, fields, call.length, values, return_index)
    ordered = call.new(call.source.shape, call.source.dtype, out)
    fields |= {"input": rows(call, call.source), "output": rows(call, ordered), "less": less}
    _snippets.run(call, "SortBy", fields | {"count": call.length, "device_count": call.count})
    results = tuple(call.like_source(each) for each in (ordered, *others))
    return results if others else results[0]


def segmented_sort(
    keys: Array,
    offsets: Array | int,
    values: Array | None = None,
    *,
    descending: bool = False,
    return_index: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Array, ...]:
    """Sorts each segment. Indices count from its start, and `count` counts segments.

    >>> segments = to_device(queue, np.array([0, 2, 5]))
    >>> [part.get().tolist() for part in cltick.segmented_sort(a, segments, return_index=True)]
    [[1, 3, 1, 4, 5], [1, 0, 1, 0, 2]]
    """
    call = Call(keys, **options)
    fields = _layout.segments(call, offsets, count, values)
    others = _companions(call, fields, call.length, values, return_index)
    ordered = _new_keys(call, fields, call.length, out, "sorting")
    call.run("SortRows", descending=bool(descending), **fields)
    return ordered, *others


def top_k_by_key(
    keys: Source,
    k: int,
    values: Source | None = None,
    *,
    offsets: Array | int | None = None,
    mode: Literal["largest", "smallest"] = "largest",
    return_index: bool = False,
    count: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Source, ...]:
    """The `k` largest or smallest keys in order, or with `offsets` those of each segment in turn.

    A segment with fewer keys leaves the rest of its `k` places unwritten.

    >>> [part.get().tolist() for part in cltick.top_k_by_key(a, 2, a * 10)]
    [[5, 4], [50, 40]]
    """
    call, k = Call(keys, count if offsets is None else None, **options), operator.index(k)
    if mode not in ("largest", "smallest") or k < 0:
        raise ValueError(
            f"mode is 'largest' or 'smallest' and k is 0 or more, not {mode!r} and {k}"
        )
    fields = {} if offsets is None else _layout.segments(call, offsets, count, values)
    length = min(k, call.length) if offsets is None else fields["count"] * k
    others = _companions(call, fields, length, values, return_index)
    best = _new_keys(call, fields, length, None, "top_k_by_key")
    fields = {"count": call.length, "device_count": call.count} | fields
    call.run("TopK" if offsets is None else "TopKRows", k=k, smallest=mode != "largest", **fields)
    return tuple(call.like_source(each) for each in (best, *others))


def merge(
    first: Source,
    second: Source,
    values: tuple[Source, Source] | None = None,
    *,
    descending: bool = False,
    return_index: bool = False,
    **options: Unpack[Options],
) -> tuple[Source, ...]:
    """Two sorted arrays as one. `values` has an array for each. Indices go on from the first's room.

    >>> [part.get().tolist() for part in cltick.merge(a[3:], a[1:3], return_index=True)]
    [[1, 1, 4, 5], [0, 2, 3, 1]]
    """
    call = Call(first, **options)
    firsts = None if values is None else _layout.beside(call, values[0], "values[0]")
    count, others = call.forget_count(), call.take(second)
    seconds = None if values is None else call.take(values[1])
    if call.source.dtype != others.dtype or others.ndim != 1:
        raise ValueError("merge takes two arrays of one type, with one axis each")
    fields: Fields = {"count": call.length, "device_count": count, "other_count": others.size}
    fields |= {"other_device_count": call.count, "other_input": flat(call, others)}
    if firsts is not None and seconds is not None:
        if (seconds.dtype, seconds.shape) != (firsts.dtype, (others.size, *firsts.shape[1:])):
            raise ValueError("values[1] needs an item like those of values[0] for each second key")
        fields["other_values_input"] = rows(call, seconds)
    length = call.length + others.size
    moved = _companions(call, fields, length, firsts, return_index)
    results = (_new_keys(call, fields, length, None, "merge"), *moved)
    found = None if count is None and call.count is None else call.new_count()
    call.run("Merge", output_count=found, descending=bool(descending), **fields)
    return results if found is None else tuple(Counted(each, found) for each in results)


def search(
    keys: Source, needles: Source | int, *, descending: bool = False, **options: Unpack[Options]
) -> tuple[Source, Source]:
    """How many of the sorted keys go before each needle, and how many do not go after it.

    A number n stands for the needles 0 to n - 1, whose bounds are those of each key's segment.

    >>> [part.get().tolist() for part in cltick.search(cltick.sort(a), 3)]
    [[0, 0, 2], [0, 2, 2]]
    """
    call = Call(keys, **options)
    key_count, wanted = call.forget_count(), None
    _types.real(call.source.dtype, "search")
    if isinstance(needles, (Array, Counted)):
        whole = call.take(needles)
        size, wanted = call.numbers_in(whole), flat(call, whole)
        _types.real(wanted.dtype, "search")
    else:
        size = operator.index(needles)
    if size < 0 or call.source.ndim != 1:
        raise ValueError("search takes keys with one axis, and 0 needles or more")
    lower, upper = call.new((size,), _types.INDEX), call.new((size,), _types.INDEX)
    call.run(
        "Search",
        count=size,
        device_count=call.count,
        input=wanted,
        keys=flat(call, call.source),
        key_count=call.length,
        device_key_count=key_count,
        output_lower=lower,
        output_upper=upper,
        descending=bool(descending),
    )
    return call.like_source(lower), call.like_source(upper)
