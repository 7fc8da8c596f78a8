"""The general forms of the primitives that pick or move items.

The items of an array with several axes are its rows. `count`, an array of one integer, shortens
the input on the device. docs/python.md describes the snippets and the keywords that recur.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Options, Source, Unpack
from ._descriptor import Fields, limit
from ._layout import flat, rows
from ._results import Compacted, Counted
from ._snippets import Code, Statement


def _choice(call: Call, keep: str | Source, bits: bool, how: Any) -> Fields:
    """The fields that say which of the source's items are picked."""
    fields = _snippets.code(call, **how)
    if isinstance(keep, str):
        fields["predicate"] = keep
    elif bits:
        flags = fields["mask"] = _layout.packed(call, call.take_whole(keep, "a mask of bits"))
        if flags.dtype != np.uint8 or flags.size != -(-call.length // 8):
            raise ValueError(f"the bits of {call.length} items are {-(-call.length // 8)} uint8")
        fields["retyped"] = {"mask": _types.BIT}
    else:
        flags = fields["mask"] = _layout.mask(call, call.take(keep))
        if flags.size != call.length:
            raise ValueError(f"the mask has {flags.size} items, and the source {call.length}")
    fields["input"] = rows(call, call.source)
    return fields


def _run(call: Call, primitive: str, fields: Fields) -> None:
    """The count is read last, since a column may have brought it."""
    fields["count"], fields["device_count"] = call.length, call.count
    _snippets.run(call, primitive, fields)


def _keep(
    call: Call,
    primitive: str,
    fields: Fields,
    columns: Sequence[Source],
    return_index: bool,
    room: int | None,
    out: Array | None,
) -> Any:
    """The kept items, or a tuple of them, each column's and their indices."""
    if room is None:
        room = call.length
    else:
        fields["output_limit"] = limit(room)
    others, fields["columns"] = _layout.columns(call, columns, room)
    kept, found = call.new((room, *call.source.shape[1:]), call.source.dtype, out), call.new_count()
    if return_index:
        fields["output_indices"] = call.new((room,), _types.INDEX)
        others.append(fields["output_indices"])
    fields["output"], fields["output_count"] = rows(call, kept), found
    _run(call, primitive, fields)
    if others:
        return tuple(Counted(each, found) for each in (kept, *others))
    return Compacted(kept, found)


def compact(
    source: Source,
    keep: str | Source,
    *,
    columns: Sequence[Source] = (),
    return_index: bool = False,
    bits: bool = False,
    room: int | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Statement],
) -> Any:
    """The items that a predicate or a mask keeps, as a `Counted` that unpacks as `array, count`.

    With `columns` or `return_index` it gives a tuple: the items, each column's, and the indices.

    >>> cltick.compact(a, "x > least", operands={"least": 2}).get()
    array([3, 4, 5], dtype=int32)
    """
    call, rest = _snippets.start(source, count, how)
    return _keep(call, "Compact", _choice(call, keep, bits, rest), columns, return_index, room, out)


def unique_consecutive(
    source: Source,
    *,
    columns: Sequence[Source] = (),
    return_index: bool = False,
    room: int | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Statement],
) -> Any:
    """The first item of each run of equal neighbours. Its results are like those of `compact`.

    >>> cltick.unique_consecutive(to_device(queue, np.array([7, 7, 8, 7]))).get()
    array([7, 8, 7])
    """
    call, rest = _snippets.start(source, count, how)
    fields = _snippets.code(call, **rest) | {"input": _layout.keys(call, source)}
    return _keep(call, "Unique", fields, columns, return_index, room, out)


def partition(
    source: Source,
    keep: str | Source,
    *,
    columns: Sequence[Source] = (),
    rejected: Array | None = None,
    bits: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Statement],
) -> tuple[Source, ...]:
    """The picked items and then the others, both in order; each column so; how many were picked.

    If `rejected` is given, the source's other items go to its front instead, which saves a pass.

    >>> parted, picked = cltick.partition(a, "x > 2")
    >>> parted.get(), picked.get().item()
    (array([3, 4, 5, 1, 1], dtype=int32), 3)
    """
    call, rest = _snippets.start(source, count, how)
    fields = _choice(call, keep, bits, rest)
    others, fields["columns"] = _layout.columns(call, columns, call.length)
    shape, dtype = call.source.shape, call.source.dtype
    parted, found = call.new(shape, dtype, out), call.new_count()
    if rejected is not None:
        fields["output_rejected"] = rows(call, call.new(shape, dtype, rejected))
    fields["output"], fields["output_count"] = rows(call, parted), found
    _run(call, "Partition", fields)
    first = call.like_source(parted) if rejected is None else Counted(parted, found)
    return first, *map(call.like_source, others), found


def mask(
    source: Source,
    predicate: str,
    *,
    bits: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Code],
) -> Source:
    """A boolean for each item. With `bits`, item i is bit i % 8 of byte i // 8.

    >>> cltick.mask(a, "x > 2").get()
    array([ True, False,  True, False,  True])
    """
    call, rest = _snippets.start(source, count, how)
    fields = _choice(call, predicate, False, rest)
    if bits:
        holds = fields["output"] = call.new((-(-call.length // 8),), np.dtype(np.uint8), out)
        fields["retyped"] = {"output": _types.BIT}
    else:
        dtype = _types.BOOL if out is None else out.dtype
        holds = fields["output"] = call.new((call.length,), dtype, out)
    _run(call, "Mask", fields)
    return holds if bits else call.like_source(holds)


def find(
    source: Source,
    keep: str | Source,
    *,
    bits: bool = False,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Code],
) -> Array:
    """The index of the first item that a predicate or a mask picks, or -1.

    >>> cltick.find(a, "x > 3").get()
    array(2)
    """
    call, rest = _snippets.start(source, count, how)
    fields = _choice(call, keep, bits, rest)
    index = fields["output_index"] = call.new((), _types.INDEX, out)
    _run(call, "Find", fields)
    return index


def run_length(
    source: Source,
    *,
    room: int | None = None,
    count: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Counted, Counted]:
    """The first item and the length of each run of equal neighbours.

    >>> [part.get().tolist() for part in cltick.run_length(cltick.sort(a))]
    [[1, 3, 4, 5], [2, 1, 1, 1]]
    """
    call = Call(source, count, **options)
    room = call.length if room is None else room
    most = limit(room)
    firsts = call.new((room, *call.source.shape[1:]), call.source.dtype)
    lengths, runs = call.new((room,), _types.INDEX), call.new_count()
    call.run(
        "RunLength",
        count=call.length,
        device_count=call.count,
        input=_layout.keys(call, source),
        output=rows(call, firsts),
        output_lengths=lengths,
        output_count=runs,
        output_limit=most,
    )
    return Counted(firsts, runs), Counted(lengths, runs)


def _move(
    call: Call,
    primitive: str,
    pairs: Iterable[tuple[Array, Array]],
    indexed: Sequence[Array],
    inverse: Array | None = None,
) -> None:
    _types.real(call.source.dtype, f"the index of a {primitive.lower()}")
    lengths = {len(array) for array in indexed}
    if len(lengths) != 1:
        raise ValueError(f"give indexed arrays of one length, not of {sorted(lengths)}")
    call.run(
        primitive,
        count=call.numbers_in(call.source),
        device_count=call.count,
        indices=flat(call, _layout.zeros_and_ones(call, call.source)),
        indexed_limit=limit(*lengths),
        columns=[
            (rows(call, source), _layout.output_rows(call, target)) for source, target in pairs
        ],
        output_indices=None if inverse is None else _layout.output_rows(call, inverse),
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
    sources = [call.take_whole(column, "each column") for column in columns]
    results = [call.new((call.source.size, *each.shape[1:]), each.dtype) for each in sources]
    _move(call, "Gather", zip(sources, results), sources)
    return [call.like_source(result) for result in results]


def scatter(
    indices: Source,
    *columns: tuple[Source, Array],
    inverse: Array | None = None,
    count: Array | None = None,
    **options: Unpack[Options],
) -> None:
    """`target[indices] = source` for each pair of source and target. It skips indices out of range.

    `inverse[indices[i]]` receives i.

    >>> ranks = to_device(queue, np.zeros(5, int))
    >>> cltick.scatter(cltick.argsort(a), inverse=ranks)
    >>> ranks.get()
    array([2, 0, 3, 1, 4])
    """
    call = Call(indices, count, **options)
    if call.source.size != call.length:
        raise ValueError(f"scatter takes one index for each row, not shape {call.source.shape}")
    pairs = [(_layout.beside(call, source, "source"), target) for source, target in columns]
    for source, target in pairs:
        if source.dtype != call.take_whole(target, "each target").dtype:
            raise TypeError(f"cannot scatter {source.dtype} into {target.dtype}")
    targets = [target for _, target in pairs] + (
        [] if inverse is None else [call.take_whole(inverse, "inverse")]
    )
    _move(call, "Scatter", pairs, targets, inverse)
