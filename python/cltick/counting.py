"""NumPy's histograms."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Options, Source, Unpack, numpy_call, view
from ._layout import flat
from ._results import Counted

# The room that bincount makes when the caller says nothing of the largest item.
_USUAL_BINS = 65536


def _weights(call: Call, weights: Source | None, sum_type: Callable[[Any], Any]) -> Array | None:
    """The weights as a run, in the type that `sum_type` gives for theirs."""
    if weights is None:
        return None
    array = call.take(weights) if isinstance(weights, Counted) else _layout.on_device(call, weights)
    if array.shape != call.source.shape:
        raise ValueError(f"weights must have shape {call.source.shape}, not {array.shape}")
    return _layout.converted(call, array, np.dtype(sum_type(_types.real(array.dtype, "weights"))))


def bincount(
    x: Source,
    weights: Source | None = None,
    minlength: int = 0,
    *,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Counted:
    """How often each integer from 0 up occurs.

    Only the device knows the largest item. For items from 65,536 up, give a `minlength` above them.

    >>> cltick.bincount(a).get()
    array([0, 2, 0, 1, 1, 1])
    """
    call = numpy_call(x, options)
    items, minlength = call.source, operator.index(minlength)
    if items.dtype.kind not in "biu":
        raise TypeError(f"bincount takes integers, not {items.dtype}")
    if len(items.shape) != 1 or minlength < 0:
        raise ValueError("bincount takes an array with one axis, and a minlength of 0 or more")
    weighing = _weights(call, weights, lambda _: np.float64)
    room = (
        max(minlength, min(_USUAL_BINS, 256**items.dtype.itemsize)) if out is None else out.size
    )
    extent = {"count": items.size, "device_count": call.count, "input": flat(call, items)}

    length, least = call.new_count(), {"least": np.uint64(minlength)}
    needed = "x < 0 || (ulong)x + 1 == 0 ? ULONG_MAX : max((ulong)x + 1, least)"
    longest = _snippets.operator("max", _types.COUNT)
    if items.size and call.count is None:
        call.run("Reduce", output=length, map=needed, operands=least, **longest, **extent)
    else:
        found = call.temporary((1,), _types.COUNT)
        call.run("Reduce", output=found, map=needed, operands=least, **longest, **extent)
        _layout.transform(call, length, "max(x, least)", input=found, operands=least)
    error = f"bincount met an item that is negative, or that needs a minlength above {room}"
    call.forbid(length, "x > room", ValueError, error, operands={"room": np.uint64(room)})

    counts = call.new((room,), _types.INDEX if weighing is None else weighing.dtype, out)
    call.run("Histogram", output=counts, weights=weighing, bin_count=room, **extent)
    return Counted(counts, call.checked(length))


def _edges_of_items(call: Call, items: Array, bins: int, dtype: Any) -> Array:
    """NumPy's even edges from the least item to the greatest, which only the device knows."""
    real = np.promote_types(dtype, np.float32)
    name = _types.c_name(real)
    bounds = call.temporary((2,), real)
    call.run(
        "Reduce",
        count=items.size,
        device_count=call.count,
        input=items,
        output=view(bounds, (), (), np.dtype((real, (2,)))),
        map=f"(result_t)(-({name})x, ({name})x)",
        **_snippets.operator("max", real),
    )
    error = "the items are not all finite: give histogram a range"
    call.forbid(bounds, "!(x < INFINITY)", ValueError, error)
    # OpenCL rounds a quotient of floats loosely, and one of doubles exactly.
    exact = "double" if call.queue.device.double_fp_config else "float"
    preamble = f"""{name} edge(ulong k, ulong bins, {name} low, {name} high) {{
        if (low > high) low = 0, high = 1;
        if (low == high) low -= 0.5f, high += 0.5f;
        return k == bins ? high : k * ({name})(({exact})(high - low) / bins) + low;
    }}"""
    return _layout.transform(
        call,
        call.new((bins + 1,), dtype),
        "edge(i, bins, -bounds[0], bounds[1])",
        operands={"bounds": bounds, "bins": np.uint64(bins)},
        preamble=preamble,
    )


@functools.lru_cache(64, typed=True)
def _even_edges(dtype: Any, bins: int, *range: float) -> Any:
    return np.histogram_bin_edges(np.empty(0, dtype), bins, range or None)


def _edges(call: Call, items: Array, bins: Any, range: tuple[float, float] | None) -> Array:
    if isinstance(bins, str):
        raise TypeError(f"bins is a number or the edges; cltick has no rule such as {bins!r}")
    if hasattr(bins, "events"):
        if call.take_whole(bins).ndim != 1 or bins.size < 2:
            raise ValueError(f"bins must hold two edges or more on one axis, not {bins.shape}")
        return bins
    # NumPy checks the arguments, and without an item to look at works out the edges that they fix.
    dtype = np.dtype(np.uint8) if items.dtype == bool else items.dtype
    if not isinstance(bins, int) and np.ndim(bins):
        return call.upload(np.histogram_bin_edges(np.empty(0, dtype), bins))
    bins = operator.index(bins)
    if range is None:
        return _edges_of_items(call, items, bins, _even_edges(dtype, bins).dtype)
    return call.upload(_even_edges(dtype, bins, *range))


def histogram(
    a: Source,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: Source | None = None,
    *,
    out: Array | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """The number of items in each bin, and the bins' edges. The last bin includes its upper edge.

    >>> [part.get().tolist() for part in cltick.histogram(a, 2)]
    [[2, 3], [1.0, 3.0, 5.0]]
    """
    call = numpy_call(a, options)
    _types.real(call.source.dtype, "histogram")
    weighing = _weights(call, weights, lambda own: _types.INDEX if own == bool else own)
    items = flat(call, call.source)
    edges = _edges(call, items, bins, range)
    dtype = np.promote_types(items.dtype, _types.real(edges.dtype, "histogram"))
    shape, kind = (edges.size - 1,), _types.INDEX if weighing is None else weighing.dtype
    counts = call.temporary(shape, kind) if density else call.new(shape, kind, out)
    call.run(
        "Histogram",
        count=items.size,
        device_count=call.count,
        input=items,
        map=None if dtype == items.dtype else "x",
        map_type=None if dtype == items.dtype else _types.item(dtype)[0],
        edges=_layout.packed(call, _layout.converted(call, edges, dtype)),
        closed=1,
        weights=weighing,
        output=counts,
        bin_count=counts.size,
    )
    return _density(call, counts, edges, out) if density else counts, edges


def _density(call: Call, counts: Array, edges: Array, out: Array | None) -> Array:
    total = call.temporary((), counts.dtype)
    call.run("Reduce", count=counts.size, input=counts, output=total)
    upper, lower = (_types.element(edges.dtype, "edges", index) for index in ("i + 1", "i"))
    return _layout.transform(
        call,
        call.new(counts.shape, np.dtype(np.float64), out),
        f"x / (double)({upper} - {lower}) / {_types.element(total.dtype, 'total', '0')}",
        input=counts,
        operands={"edges": _layout.packed(call, edges), "total": total},
    )
