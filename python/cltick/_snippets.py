"""Operators, maps and operands, as the fields of a descriptor."""

import functools
from collections.abc import Mapping
from typing import Any, Literal, get_args

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _types
from ._call import Call, Options, Source
from ._descriptor import Fields, text
from ._header import constants, descriptors, types
from ._layout import packed, rows, zeros_and_ones
from ._library import Error

Op = Literal["sum", "product", "min", "max", "and", "or", "xor"]
Operands = Mapping[str, Any]

_OPTIONS = frozenset(Options.__annotations__)
# The primitives with snippets whose output has the input's items.
_MOVES = ("Compact", "Partition", "Unique", "SortBy")
# The snippets that are given the source's items.
_READERS = ("map", "predicate", "less", "statement", "custom_op")


class Code(Options, total=False):
    """What every function with snippets takes."""

    operands: Operands | None
    preamble: str | None
    build_options: str | None
    item_type: str | None


class Statement(Code, total=False):
    """A statement, and the arrays that it writes."""

    statement: str | None
    writes: Operands | None


def truth(snippet: str) -> str:
    """1 or 0 in each component. A comparison of vectors gives -1 by itself."""
    return f"(({snippet}\n) != 0) & 1"


def custom_operator(combine: str, identity: str, dtype: Any) -> Fields:
    if dtype is _types.BOOL:
        combine, identity = truth(combine), truth(identity)
    return {"custom_op": types["cltick_custom_op"](combine=text(combine), identity=text(identity))}


@functools.cache
def operator(op: Op, dtype: Any) -> Fields:
    """The fields that give NumPy's meaning of `op` for results of that type."""
    if op not in get_args(Op):
        raise ValueError(f"op is one of {get_args(Op)}, not {op!r}")
    _types.numeric(dtype)
    kind = dtype.kind
    if kind == "b" and op in ("product", "min", "and"):
        # The built-in operators' identity would be 255.
        return custom_operator("min(a, b)", "(result_t)(1)", None)
    if kind == "b" and op == "sum":
        op = "or"
    if kind == "c" and op == "product":
        product = "(result_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)"
        return custom_operator(product, "(result_t)(1, 0)", None)
    if kind == "c" and op != "sum":
        raise TypeError(f"cltick has no {op} of complex numbers")
    return {"op": constants[op.upper()]}


def _scalar(call: Call, name: str, value: Any) -> Any:
    """A Python number takes the source's type where that holds it, as in NumPy."""
    if type(value) is not int and isinstance(value, (np.generic, np.ndarray)) and not value.shape:
        return value.astype(_types.real(value.dtype, f"the scalar operand {name}"))
    integers, is_single = _scalar_types(call.source.dtype)
    if isinstance(value, int):
        for kind, least, most in integers:
            if least <= value <= most:
                return kind(value)
        raise OverflowError(f"operand {name} does not fit 64 bits: {value}")
    if isinstance(value, float):
        doubles = not is_single and call.queue.device.double_fp_config
        return np.float64(value) if doubles else np.float32(value)
    raise TypeError(
        f"operand {name} must be a real number or a PyOpenCL array, not {type(value).__name__}"
    )


@functools.cache
def _scalar_types(source: Any) -> tuple[list[tuple[Any, int, int]], bool]:
    """The types that an int tries in turn, with their bounds; whether a float is a float32."""
    part = _types.component(source)
    is_float = part is not None and part.kind == "f"
    own = np.int32 if part is None or is_float or part.itemsize < 4 else part.type
    integers = [
        (kind, np.iinfo(kind).min, np.iinfo(kind).max) for kind in (own, np.int64, np.uint64)
    ]
    return integers, is_float and part.itemsize <= 4


def start(source: Source, count: Array | None, how: Any) -> tuple[Call, Fields]:
    """Takes the options that every function has out of `how`, and gives the rest."""
    if _OPTIONS.isdisjoint(how):
        return Call(source, count), how
    return Call(source, count, **{name: how.pop(name, None) for name in _OPTIONS}), how


def code(
    call: Call,
    operands: Operands | None = None,
    preamble: str | None = None,
    build_options: str | None = None,
    item_type: str | None = None,
    result_type: str | None = None,
    statement: str | None = None,
    writes: Operands | None = None,
) -> Fields:
    """The fields that go with snippets. Arrays come packed in C order, and numbers with a type."""
    fields: Fields = {}
    if operands or writes:
        typed = fields["operands"] = {}
        for name, value in (operands or {}).items():
            if hasattr(value, "events"):
                typed[name] = packed(call, call.take_whole(value, f"operands[{name!r}]"))
                _types.readable(value.dtype)
            else:
                typed[name] = _scalar(call, name, value)
    if writes:
        fields["writes"] = writes
        for name, array in writes.items():
            if (
                name in typed
                or packed(call, call.take_whole(array, f"writes[{name!r}]")) is not array
            ):
                raise ValueError(
                    f"writes[{name!r}] must be C-contiguous, and have a name of its own"
                )
            _types.readable(array.dtype)
    if preamble is not None:
        fields["preamble"] = preamble
    if statement is not None:
        fields["statement"] = statement
    if build_options or item_type or result_type:
        given = {"options": build_options, "item_type": item_type, "result_type": result_type}
        fields["build"] = types["cltick_build"](**{k: text(v) for k, v in given.items() if v})
    return fields


def run(call: Call, primitive: str, fields: Fields) -> None:
    """Runs a primitive with `code`. Items of the caller's own types are passed as words."""
    if "statement" in fields and not hasattr(descriptors[primitive], "statement"):
        raise TypeError("this function takes no statement")
    if any(map(fields.get, _READERS)) and not ("build" in fields and fields["build"].item_type):
        _types.readable(call.source.dtype)
    if "build" in fields:
        build = fields["build"]
        names = ["input"] if build.item_type else []
        if build.result_type or build.item_type and primitive in _MOVES:
            names += ["output", "output_rejected", "total"]
        words = {n: _types.words(fields[n].dtype) for n in names if fields.get(n) is not None}
        fields["retyped"] = fields.pop("retyped", {}) | words
    call.enqueue(primitive, fields)


def default_type(source: Array, op: Op | None, map: str | None, by_rows: bool) -> Any:
    """The source's type, but booleans are counted, and OpenCL C works out small integers as int."""
    dtype = source.dtype
    if dtype.itemsize >= 4:
        return dtype
    if dtype.kind == "b" and op == "sum":
        return _types.INDEX
    is_scalar = not by_rows or len(source.shape) < 2
    promoted = map and dtype.kind in "biu" and is_scalar
    return np.dtype(np.int32) if promoted else dtype


def default_number(source: Array, map: str | None) -> Any:
    """The same where each item gives one number."""
    dtype = default_type(source, None, map, False)
    if map and _types.component(dtype) is None:
        raise TypeError(f"give the type of the map's value for {dtype} as dtype=")
    return _types.component(dtype) if map else dtype


def _guarded(map: str) -> str:
    """The same map, but it does not compile if its value is a float or wider than the result."""
    value = f"({map}\n)"
    return f"(void)sizeof(char[sizeof({value} | {value}) <= sizeof(result_t) ? 1 : -1]), {value}"


def run_mapped(
    call: Call, primitive: str, dtype: Any, is_guess: bool, map: str | None, fields: Fields
) -> None:
    """Runs a primitive whose results are `dtype`. A type that was guessed must hold the map's."""
    if map is None and not _has_own_result(fields):
        source = call.source.dtype
        if source.kind == "b" and fields["input"].dtype.itemsize > 1:
            # No one map converts rows of every width.
            fields["input"] = rows(call, zeros_and_ones(call, call.source))
        elif primitive != "Sort" or source != dtype:
            map = _types.conversion(source, dtype)
    elif map and dtype.kind == "b":
        map = truth(map)
    elif map and is_guess and _may_truncate(dtype, fields):
        try:
            fields["map"] = _guarded(map)
            return run(call, primitive, fields)
        except Error as error:
            if error.code != cl.status_code.BUILD_PROGRAM_FAILURE:
                raise
        # A map that is wrong in itself is refused here, in its own words.
        call.enqueue(primitive, fields | {"map": map}, only_build=True)
        raise TypeError(f"map={map!r} may not fit {dtype}: give the result's type as dtype=")
    fields["map"] = map
    run(call, primitive, fields)


def _has_own_result(fields: Fields) -> bool:
    return bool("build" in fields and fields["build"].result_type)


def _may_truncate(dtype: Any, fields: Fields) -> bool:
    """Only integers and their vectors do. Other items are structs, which OpenCL C never converts."""
    if dtype.kind == "f" or _has_own_result(fields):
        return False
    width = _types.item(fields["output"].dtype)[1] if "map_type" not in fields else 1
    return _types.numeric(dtype).kind != "f" and width in (1, 2, 3, 4, 8, 16)
