"""The general forms of the primitives that pick or move items.

The items of an array with several axes are its rows. `count`, an array of one integer, shortens
the input on the device. docs/python.md describes the snippets.
"""

from collections.abc import Sequence
from typing import Any

from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Options, Source, Unpack, limit
from ._layout import flat, rows
from ._results import Compacted, Counted
from ._snippets import Operands


def _choice(
    call: Call, keep: str | Source, operands: Operands | None, writes: Operands | None = None
) -> dict[str, Any]:
    """The fields that say which of the source's items are picked."""
    fields: dict[str, Any] = {"operands": _snippets.operands_of(call, operands, writes)}
    if isinstance(keep, str):
        fields["predicate"] = keep
    else:
        flags = fields["mask"] = _layout.mask(call, call.take(keep))
        if flags.size != call.length:
            raise ValueError(f"the mask has {flags.size} items, and the source {call.length}")
    return fields | {
        "input": rows(call, call.source),
        "count": call.length,
        "device_count": call.count,
    }


def compact(
    source: Source,
    keep: str | Source,
    *,
    statement: str | None = None,
    writes: Operands | None = None,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Compacted:
    """The items that a predicate or a mask keeps. It unpacks as `array, count`.

    >>> cltick.compact(a, "x > least", operands={"least": 2}).get()
    array([3, 4, 5], dtype=int32)
    """
    call = Call(source, count, **options)
    fields = _choice(call, keep, operands, writes) | {"statement": statement}
    kept, found = call.new(call.source.shape, call.source.dtype, out), call.new_count()
    call.run("Compact", output=rows(call, kept), output_count=found, preamble=preamble, **fields)
    return Compacted(kept, found)


def partition(
    source: Source,
    keep: str | Source,
    *,
    statement: str | None = None,
    writes: Operands | None = None,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Source, Array]:
    """The picked items and then the others, both in order; and how many were picked.

    >>> parted, picked = cltick.partition(a, "x > 2")
    >>> parted.get(), picked.get().item()
    (array([3, 4, 5, 1, 1], dtype=int32), 3)
    """
    call = Call(source, count, **options)
    fields = _choice(call, keep, operands, writes) | {"statement": statement}
    parted, found = call.new(call.source.shape, call.source.dtype, out), call.new_count()
    call.run(
        "Partition", output=rows(call, parted), output_count=found, preamble=preamble, **fields
    )
    return call.like_source(parted), found


def mask(
    source: Source,
    predicate: str,
    *,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """A boolean for each item.

    >>> cltick.mask(a, "x > 2").get()
    array([ True, False,  True, False,  True])
    """
    call = Call(source, count, **options)
    fields = _choice(call, predicate, operands)
    holds = call.new((call.length,), _types.BOOL if out is None else out.dtype, out)
    call.run("Mask", output=holds, preamble=preamble, **fields)
    return call.like_source(holds)


def run_length(
    source: Source, *, count: Array | None = None, **options: Unpack[Options]
) -> tuple[Counted, Counted]:
    """The first item and the length of each run of equal neighbours.

    >>> [part.get().tolist() for part in cltick.run_length(cltick.sort(a))]
    [[1, 3, 4, 5], [2, 1, 1, 1]]
    """
    call = Call(source, count, **options)
    firsts, runs = call.new(call.source.shape, call.source.dtype), call.new_count()
    lengths = call.new((call.length,), _types.INDEX)
    call.run(
        "RunLength",
        count=call.length,
        device_count=call.count,
        input=_layout.keys(call, source),
        output=rows(call, firsts),
        output_lengths=lengths,
        output_count=runs,
    )
    return Counted(firsts, runs), Counted(lengths, runs)


def unique_consecutive(
    source: Source,
    *,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Counted:
    """The first item of each run of equal neighbours.

    >>> cltick.unique_consecutive(to_device(queue, np.array([7, 7, 8, 7]))).get()
    array([7, 8, 7])
    """
    call = Call(source, count, **options)
    firsts, runs = call.new(call.source.shape, call.source.dtype, out), call.new_count()
    fields = {"count": call.length, "device_count": call.count, "output_count": runs}
    call.run("Unique", input=_layout.keys(call, source), output=rows(call, firsts), **fields)
    return Counted(firsts, runs)


def sort_by_key(
    keys: Source,
    values: Source,
    *,
    descending: bool = False,
    count: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Source, Source]:
    """The keys in stable order, and the values in the order of their keys.

    >>> cltick.sort_by_key(a, to_device(queue, np.arange(5.0)))[1].get()
    array([1., 3., 0., 2., 4.])
    """
    call = Call(keys, count, **options)
    _types.real(call.source.dtype, "sorting")
    values = _layout.beside(call, values, "values")
    ordered, moved = (call.new(array.shape, array.dtype) for array in (call.source, values))
    call.run(
        "Sort",
        count=call.length,
        device_count=call.count,
        input=rows(call, call.source),
        output=rows(call, ordered),
        values_input=rows(call, values),
        values_output=rows(call, moved),
        descending=bool(descending),
    )
    return call.like_source(ordered), call.like_source(moved)


def _move(call: Call, primitive: str, pairs: Any, indexed: Sequence[Array]) -> None:
    lengths = {len(array) for array in indexed}
    if len(lengths) != 1:
        raise ValueError(f"give indexed arrays of one length, not of {sorted(lengths)}")
    call.run(
        primitive,
        count=call.source.size,
        device_count=call.count,
        indices=flat(call, call.source),
        indexed_limit=limit(*lengths),
        columns=[
            (rows(call, source), _layout.output_rows(call, target)) for source, target in pairs
        ],
    )


def gather(
    indices: Source, *columns: Array, count: Array | None = None, **options: Unpack[Options]
) -> list[Source]:
    """`column[indices]` for each column, in one pass. An index out of range gives zeros.

    >>> [ordered] = cltick.gather(cltick.argsort(a), a)
    >>> ordered.get()
    array([1, 1, 3, 4, 5], dtype=int32)
    """
    call = Call(indices, count, **options)
    sources = [call.take_whole(column) for column in columns]
    results = [call.new((call.source.size, *each.shape[1:]), each.dtype) for each in sources]
    _move(call, "Gather", zip(sources, results), sources)
    return [call.like_source(result) for result in results]


def scatter(
    indices: Source,
    *columns: tuple[Source, Array],
    count: Array | None = None,
    **options: Unpack[Options],
) -> None:
    """`target[indices] = source` for each pair of source and target. It skips indices out of range.

    >>> ranks = to_device(queue, np.zeros(5, int))
    >>> cltick.scatter(cltick.argsort(a), (to_device(queue, np.arange(5)), ranks))
    >>> ranks.get()
    array([2, 0, 3, 1, 4])
    """
    call = Call(indices, count, **options)
    pairs = [(_layout.beside(call, source, "source"), target) for source, target in columns]
    for source, target in pairs:
        if source.dtype != call.take_whole(target).dtype:
            raise TypeError(f"cannot scatter {source.dtype} into {target.dtype}")
    _move(call, "Scatter", pairs, [target for _, target in pairs])


def find(
    source: Source,
    keep: str | Source,
    *,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """The index of the first item that a predicate or a mask picks, or -1.

    >>> cltick.find(a, "x > 3").get()
    array(2)
    """
    call = Call(source, count, **options)
    fields = _choice(call, keep, operands)
    index = call.new((), _types.INDEX)
    call.run("Find", output_index=index, preamble=preamble, **fields)
    return index


def sort_by(
    source: Source,
    less: str,
    *,
    operands: Operands | None = None,
    preamble: str | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Source:
    """The items in stable order. The snippet `less` says whether `a` must go before `b`.

    >>> cltick.sort_by(a, "a % 2 < b % 2").get()
    array([4, 3, 1, 1, 5], dtype=int32)
    """
    call = Call(source, count, **options)
    fields = {"less": less, "operands": _snippets.operands_of(call, operands), "preamble": preamble}
    ordered = call.new(call.source.shape, call.source.dtype, out)
    arrays = {"input": rows(call, call.source), "output": rows(call, ordered)}
    call.run("SortBy", count=call.length, device_count=call.count, **arrays, **fields)
    return call.like_source(ordered)


def segmented_sort(
    keys: Array,
    offsets: Array,
    *,
    descending: bool = False,
    count: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """Each segment in order, and where in it each key came from. `count` counts segments.

    >>> [part.get().tolist() for part in cltick.segmented_sort(a, to_device(queue, np.array([0, 2, 5])))]
    [[1, 3, 1, 4, 5], [1, 0, 1, 0, 2]]
    """
    call = Call(keys, **options)
    segments, bounds = _layout.segments(call, offsets)
    ordered = call.new(keys.shape, _types.real(keys.dtype, "sorting"))
    indices = call.new((call.length,), _types.INDEX)
    call.run(
        "SortRows",
        count=segments,
        device_count=count,
        rows={"offsets": bounds, "item_limit": limit(call.length)},
        input=rows(call, keys),
        output=rows(call, ordered),
        output_indices=indices,
        descending=bool(descending),
    )
    return ordered, indices


def merge(
    first: Source, second: Source, *, descending: bool = False, **options: Unpack[Options]
) -> tuple[Counted, Counted]:
    """Two sorted arrays as one, and each key's index in the first followed by the second.

    >>> [part.get().tolist() for part in cltick.merge(a[3:], a[1:3])]
    [[1, 1, 4, 5], [0, 2, 3, 1]]
    """
    call = Call(first, **options)
    keys, count = call.source, call.forget_count()
    others = call.take(second)
    if _types.real(keys.dtype, "merge") != others.dtype or keys.ndim != 1 or others.ndim != 1:
        raise ValueError("merge takes two arrays of one type, with one axis each")
    shape = (keys.size + others.size,)
    merged, indices, found = (
        call.new(shape, keys.dtype),
        call.new(shape, _types.INDEX),
        call.new_count(),
    )
    call.run(
        "Merge",
        count=keys.size,
        device_count=count,
        input=flat(call, keys),
        other_count=others.size,
        other_device_count=call.count,
        other_input=flat(call, others),
        output=merged,
        output_indices=indices,
        output_count=found,
        descending=bool(descending),
    )
    return Counted(merged, found), Counted(indices, found)
