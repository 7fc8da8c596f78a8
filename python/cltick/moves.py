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


def _choice(call: Call, keep: str | Source, operands: Operands | None) -> dict[str, Any]:
    """The fields that say which of the source's items are picked."""
    fields: dict[str, Any]
    if isinstance(keep, str):
        fields = {"predicate": keep, "operands": _snippets.operands_of(call, operands)}
    else:
        fields = {"mask": _layout.mask(call, call.take(keep))}
        if fields["mask"].size != call.length:
            raise ValueError(
                f"the mask has {fields['mask'].size} items, and the source {call.length}"
            )
    return fields | {
        "input": rows(call, call.source),
        "count": call.length,
        "device_count": call.count,
    }


def compact(
    source: Source,
    keep: str | Source,
    *,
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
    fields = _choice(call, keep, operands)
    kept, found = call.new(call.source.shape, call.source.dtype, out), call.new_count()
    call.run("Compact", output=rows(call, kept), output_count=found, preamble=preamble, **fields)
    return Compacted(kept, found)


def partition(
    source: Source,
    keep: str | Source,
    *,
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
    fields = _choice(call, keep, operands)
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
