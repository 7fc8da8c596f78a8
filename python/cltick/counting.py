"""NumPy's histograms, and the general form."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Options, Source, Unpack, numpy_call
from ._descriptor import Fields
from ._header import constants
from ._layout import flat
from ._results import Counted
from ._snippets import Code

# The room that bincount makes when the caller says nothing of the largest item.
_USUAL_BINS = 65536

# Among this many even bins, rounding puts a guess off by one at most.
_GUESSED_BINS = 2**18

# The bins that an item needs. A negative one is known by needing the most.
_NEGATIVE = 2**63 - 1
_NEEDED = "x < 0 ? LONG_MAX : min((ulong)x, (ulong)LONG_MAX - 2) + 1"
_MAX, _I32 = constants["MAX"], constants["I32"]


def _weights(call: Call, weights: Source | None, sum_type: Callable[[Any], Any]) -> Array | None:
    """The weights as a run, in the type that `sum_type` gives for theirs."""
    if weights is None:
        return None
    array = call.take(weights) if isinstance(weights, Counted) else _layout.on_device(call, weights)
    if array.shape != call.source.shape:
        raise ValueError(f"weights must have shape {call.source.shape}, not {array.shape}")
    call.numbers_in(array)
    return _layout.converted(call, array, np.dtype(sum_type(_types.real(array.dtype, "weights"))))


def _explain_lack(room: int, needed: int | None) -> ValueError:
    if needed == _NEGATIVE:
        return ValueError("bincount takes no negative items")
    if needed is None:
        return ValueError(f"bincount met an item that is negative, or has no room in {room} bins")
    return ValueError(
        f"bincount needs {needed} bins, but had to make its {room} before the device had found the "
        f"largest item: give minlength={needed} or more, and any out= that size"
    )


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
    if items.dtype.kind not in "biu" or not items.dtype.isnative:
        raise TypeError(f"bincount takes integers, not {items.dtype}")
    if len(items.shape) != 1 or minlength < 0:
        raise ValueError("bincount takes an array with one axis, and a minlength of 0 or more")
    weighing = None if weights is None else _weights(call, weights, lambda _: np.float64)
    if out is not None:
        room = out.size
    else:
        room = max(minlength, 256 if items.dtype.itemsize == 1 else _USUAL_BINS)
    items, size, count, length = flat(call, items), items.size, call.count, call.new_count()
    map = _types.conversion(items.dtype, items.dtype)
    needs = f"({map}) + 1" if map else _NEEDED
    call.run(
        "Reduce", count=size, device_count=count, input=items, output=length, map=needs, op=_MAX
    )
    if minlength:
        least = {"least": np.uint64(minlength)}
        _layout.transform(call, length, "max(x, least)", input=length, operands=least)
    call.forbid(length, room + 1, _NEGATIVE, lambda needed: _explain_lack(room, needed))
    counts = call.new((room,), _types.INDEX if weighing is None else weighing.dtype, out)
    call.run(
        "Histogram",
        count=size,
        device_count=count,
        input=items,
        map=map,
        output=counts,
        weights=weighing,
        bin_count=room,
    )
    return Counted(counts, length)


@functools.cache
def _even_bin(dtype: Any) -> str:
    """Finds a bin as NumPy does: by a guess, which the edges correct. Without loops it vectorises."""
    name = _types.c_name(dtype)
    return f"""int even_bin({name} x, global const {name} *edges, int bins) {{
        {name} low = edges[0], high = edges[bins], unit = high - low < INFINITY ? 1 : 0.5f;
        {name} place = (x * unit - low * unit) / (high * unit - low * unit) * bins;
        place = place > 0 ? place : 0;
        int k = place < bins - 1 ? (int)place : bins - 1;
        k += ((x >= edges[k + 1]) & (k < bins - 1)) - (x < edges[k]);
        return (x >= low) & (x <= high) ? k : -1;
    }}"""


@functools.cache
def _edge_fields(dtype: Any, x: str, has_doubles: bool) -> tuple[Fields, Fields]:
    """Those that find the items' bounds, and those that put even edges between them."""
    real = np.promote_types(dtype, np.float32)
    name = _types.c_name(real)
    bounding = _snippets.operator("max", real) | {"map": f"(result_t)(-({name}){x}, ({name}){x})"}
    bounding["retyped"] = {"output": (_types.item(real)[0], 2)}
    # OpenCL rounds a quotient of floats loosely, and one of doubles exactly.
    exact = "double" if has_doubles else "float"
    # NumPy rounds each step to the edges' type.
    half = "ushort h; vstore_half(v, 0, (half *)&h); v = vload_half(0, (half *)&h);"
    preamble = f"""{name} rounded({name} v) {{ {half if dtype == np.float16 else ""} return v; }}
    {name} edge(ulong k, ulong bins, global const {name} *bounds) {{
        {name} low = -bounds[0], high = bounds[1];
        if (low > high) low = 0, high = 1;
        if (low == high) low = rounded(low - 0.5f), high = rounded(high + 0.5f);
        {name} step = rounded(({exact})rounded(high - low) / rounded(bins));
        return k == bins ? high : rounded(rounded(rounded(k) * step) + low);
    }}"""
    check = "if (i && !(edge(i - 1, bins, bounds) < edge(i, bins, bounds))) *alarm = ticket;"
    return bounding, {"map": "edge(i, bins, bounds)", "statement": check, "preamble": preamble}


def _explain_edges(_: int | None) -> ValueError:
    return ValueError("the items are not all finite, or too close for so many bins: give a range")


def _edges_of_items(call: Call, items: Array, bins: int, dtype: Any) -> Array:
    """NumPy's even edges from the least item to the greatest, which only the device knows."""
    has_doubles = bool(call.queue.device.double_fp_config)
    bounding, dividing = _edge_fields(dtype, _types.number(items.dtype), has_doubles)
    bounds = call.temporary((2,), np.promote_types(dtype, np.float32))
    call.run(
        "Reduce", count=items.size, device_count=call.count, input=items, output=bounds, **bounding
    )
    alarm, ticket = call.alarm(_explain_edges)
    edges, operands = call.new((bins + 1,), dtype), {
        "bounds": bounds,
        "bins": bins,
        "ticket": ticket,
    }
    return _layout.transform(call, edges, operands=operands, writes={"alarm": alarm}, **dividing)


@functools.lru_cache(64, typed=True)
def _even_edges(dtype: Any, bins: int, *range: float) -> Any:
    return np.histogram_bin_edges(np.empty(0, dtype), bins, range or None)


def _edges(call: Call, items: Array, bins: Any, range: tuple[float, float] | None) -> Array:
    if isinstance(bins, str):
        raise TypeError(f"bins is a number or the edges; cltick has no rule such as {bins!r}")
    if hasattr(bins, "events"):
        if call.take_whole(bins, "bins").ndim != 1 or bins.size < 2:
            raise ValueError(f"bins must hold two edges or more on one axis, not {bins.shape}")
        return bins
    # NumPy checks the arguments, and without an item to look at works out the edges that they fix.
    dtype = np.dtype(np.uint8) if items.dtype == bool else items.dtype
    if not isinstance(bins, int) and np.ndim(bins):
        return _layout.on_device(call, np.histogram_bin_edges(np.empty(0, dtype), bins))
    bins = operator.index(bins)
    if range is None:
        edges = _even_edges(dtype, bins)
        return _edges_of_items(call, items, bins, edges.dtype) if items.size else call.upload(edges)
    low, high = range
    if hasattr(low, "events") or hasattr(high, "events"):
        raise TypeError("range is two numbers on the host: use their get(), or leave it out")
    low, high = (end[()] if isinstance(end, np.ndarray) else end for end in range)
    return call.upload(_even_edges(dtype, bins, low, high))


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
    bounds = _layout.packed(call, _layout.converted(call, edges, dtype))
    x = _types.number(items.dtype)
    fields: Fields
    if isinstance(bins, (int, np.integer)) and counts.size <= _GUESSED_BINS and dtype.itemsize >= 4:
        fields = {"map": f"even_bin({x}, edges, bins)", "preamble": _even_bin(dtype)}
        fields |= {"operands": {"edges": bounds, "bins": counts.size}, "map_type": _I32}
    else:
        fields = {"edges": bounds, "closed": 1}
        if dtype != items.dtype or dtype == bool:
            fields |= {"map": x, "map_type": _types.item(dtype)[0]}
    call.run(
        "Histogram",
        count=items.size,
        device_count=call.count,
        input=items,
        weights=weighing,
        output=counts,
        bin_count=counts.size,
        **fields,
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


def count_bins(
    source: Source,
    bins: int | Array,
    range: tuple[float, float] | None = None,
    *,
    map: str | None = None,
    dtype: Any = None,
    closed: bool = False,
    weights: Source | None = None,
    count: Array | None = None,
    out: Array | None = None,
    **how: Unpack[Code],
) -> Array:
    """How many items, or values of `map` in `dtype`, lie in each bin; or the sum of their weights.

    The bins divide `range` evenly, by default into the integers from 0 up, or `bins` has their
    edges. An upper edge belongs to no bin, unless the last is `closed`. Other items are left out.

    >>> cltick.count_bins(a, 2, map="x % 2").get()
    array([1, 4])
    """
    call, rest = _snippets.start(source, count, how)
    fields, is_guess = _snippets.code(call, **rest), dtype is None
    if map is None and not is_guess:
        raise ValueError("dtype is the type of a map, and there is none")
    dtype = _snippets.default_number(call.source, map) if is_guess else np.dtype(dtype)
    fields["map_type"] = _types.item(_types.real(dtype, "count_bins"))[0] if map else None
    if isinstance(bins, (Array, Counted)):
        bins = call.take_whole(bins, "bins")
        if bins.dtype != dtype or bins.ndim != 1:
            raise TypeError(f"the edges must be {dtype} on one axis, not {bins.dtype} {bins.shape}")
        fields["edges"], bins = _layout.packed(call, bins), bins.size - 1
    if operator.index(bins) < 1 or range is not None and not range[0] < range[1]:
        raise ValueError("count_bins needs at least one bin, and a range that rises")
    if range is not None:
        fields["lower"], fields["upper"] = float(range[0]), float(range[1])
    kind = _types.INDEX if out is None else out.dtype
    if weights is not None:
        weighing = _layout.zeros_and_ones(call, _layout.beside(call, weights, "weights"))
        fields["weights"] = _layout.rows(call, weighing)
        if out is None and _types.real(weights.dtype, "weights").kind == "f":
            kind = weights.dtype
    counts = fields["output"] = call.new((int(bins),), kind, out)
    fields |= {"count": call.length, "device_count": call.count, "bin_count": int(bins)}
    fields |= {"input": _layout.rows(call, call.source), "closed": bool(closed)}
    _snippets.run_mapped(call, "Histogram", dtype, is_guess, map, fields)
    return counts
