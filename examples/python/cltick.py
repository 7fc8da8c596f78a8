"""cltick's scan, reduction, compaction and sort on PyOpenCL arrays. Copy this file beside yours.

Run the program with OPENCL_LAYERS=libcltick.so or LD_PRELOAD=libcltick.so. Like PyOpenCL's own
operations, each call uses the array's queue, waits for the events of its arrays and does not block.
The event that times it is the last of the result's `events`.

A one-dimensional array may be any forward slice. The rows of a two-dimensional one are its items.
`count` is an array of one 32- or 64-bit integer, such as `compact` gives, that shortens the input on
the device. `operands` are NumPy scalars or PyOpenCL arrays that `map` or `predicate` reads by name.
"""

import ctypes
from collections.abc import Mapping
from ctypes import POINTER, Structure, byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, Literal, get_args

import numpy as np
import pyopencl as cl
from pyopencl.array import Array, empty

Op = Literal["sum", "product", "min", "max", "and", "or", "xor"]
Operands = Mapping[str, Any]

_TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64".split()
_TYPE_CODES = {np.dtype(name): code for code, name in enumerate(_TYPES, start=1)}
_TYPE_CODES[np.dtype(bool)] = _TYPE_CODES[np.dtype(np.uint8)]
_LIMIT_GIVEN = 1 << 63
_OP_CODES = {op: code for code, op in enumerate(get_args(Op))}

_library = ctypes.CDLL("libcltick.so.0")
_library.cltickGetLastError.restype = c_char_p


class Error(RuntimeError):
    """A refused call. The message names the field and the cause."""


def _struct(**fields: Any) -> Any:
    """A struct of cltick.h, from its fields in order."""
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


# fmt: off
_Array = _struct(buffer=c_void_p, type=c_uint32, width=c_uint32, offset=c_size_t, stride=c_size_t,
                 field_offset=c_size_t, host=c_void_p, reserved=c_size_t * 2)
_Operand = _struct(name=c_char_p, value=c_char_p, type=c_uint32, reserved_word=c_uint32,
                   array=_Array, array_limit=c_uint64, reserved=c_size_t * 2)
_HEAD = dict(count=c_size_t, device_count=_Array, label=c_char_p, input=_Array, output=_Array)
_TAIL = dict(preamble=c_char_p, operands=POINTER(_Operand), operand_count=c_size_t,
             reserved=c_size_t * 16)
_DESCRIPTORS = {
    "Scan": _struct(**_HEAD, total=_Array, op=c_uint32, exclusive=c_uint32, custom_op=c_size_t * 4,
                    initial=c_void_p, map=c_char_p, **_TAIL),
    "Reduce": _struct(**_HEAD, output_index=_Array, op=c_uint32, reserved_word=c_uint32,
                      custom_op=c_size_t * 4, map=c_char_p, **_TAIL),
    "Compact": _struct(**_HEAD, output_indices=_Array, output_count=_Array,
                       output_limit=c_uint64, mask=_Array, predicate=c_char_p, **_TAIL),
    "Sort": _struct(**_HEAD, values_input=_Array, values_output=_Array, output_indices=_Array,
                    descending=c_uint32, reserved_word=c_uint32, reserved=c_size_t * 16),
}
# fmt: on


def _type_code(dtype: Any) -> int:
    if dtype not in _TYPE_CODES:
        raise TypeError(f"cltick has no type for {dtype}")
    return _TYPE_CODES[dtype]


def _op_code(op: Op) -> int:
    if op not in _OP_CODES:
        raise ValueError(f"op is one of {get_args(Op)}, not {op!r}")
    return _OP_CODES[op]


def _describe(array: Array, stand_ins: list[Array]) -> Any:
    """`stand_ins` receives any array that it makes, which must live until the enqueue."""
    shape, strides = [*array.shape] or [1], [*array.strides] or [array.dtype.itemsize]
    if array.size == 0:
        # PyOpenCL gives an empty array no buffer, and to cltick that would mean no array.
        shape[0], strides[0] = 1, 0
        array = empty(array.queue, tuple(shape), array.dtype)
        stand_ins.append(array)
    elif strides[0] <= 0 or strides[1:] not in ([], [array.dtype.itemsize]):
        raise ValueError("cltick takes forward slices, of scalars or of contiguous rows")
    offset, field_offset = divmod(array.offset, strides[0] or 1)
    return _Array(
        buffer=array.base_data.int_ptr,
        type=_type_code(array.dtype),
        width=shape[1] if len(shape) > 1 else 1,
        offset=offset,
        stride=strides[0],
        field_offset=field_offset,
    )


def _operand(name: str, value: Any, stand_ins: list[Array]) -> Any:
    if isinstance(value, Array):
        array, items = _describe(value, stand_ins), len(value) if value.shape else 1
        return _Operand(name=name.encode(), array=array, array_limit=items | _LIMIT_GIVEN)
    if not isinstance(value, np.generic):
        raise TypeError(f"operand {name} needs a type: give, say, numpy.float32({value!r})")
    return _Operand(name=name.encode(), value=value.tobytes(), type=_type_code(value.dtype))


def _enqueue(primitive: str, source: Array, operands: Operands | None, **fields: Any) -> None:
    """Fields that are None keep their defaults."""
    fields = {name: value for name, value in fields.items() if value is not None}
    fields["input"] = source
    values = [*fields.values(), *(operands or {}).values()]
    arrays = [value for value in values if isinstance(value, Array)]
    outputs = [value for name, value in fields.items() if name.startswith("output")]
    stand_ins: list[Array] = []
    for name, value in fields.items():
        if isinstance(value, Array):
            fields[name] = _describe(value, stand_ins)
        elif isinstance(value, str):
            fields[name] = value.encode()
    if operands:
        described = [_operand(name, value, stand_ins) for name, value in operands.items()]
        fields["operands"] = (_Operand * len(operands))(*described)
        fields["operand_count"] = len(operands)

    waits = {event.int_ptr for array in arrays for event in array.events}
    handle = c_void_p()
    if getattr(_library, f"cltickEnqueue{primitive}")(
        c_void_p(source.queue.int_ptr),
        byref(_DESCRIPTORS[primitive](count=len(source), **fields)),
        len(waits),
        (c_void_p * len(waits))(*waits) if waits else None,
        byref(handle),
    ):
        raise Error(_library.cltickGetLastError().decode(errors="replace"))
    event = cl.Event.from_int_ptr(handle.value, retain=False)
    for output in outputs:
        output.add_event(event)


def _like(source: Array, dtype: Any = None, length: int | None = None) -> Array:
    shape = (len(source) if length is None else length, *source.shape[1:])
    return empty(source.queue, shape, dtype or source.dtype, allocator=source.allocator)


def _result_type(source: Array, op: Op, dtype: Any) -> Any:
    """As in NumPy, a sum of booleans counts them."""
    return np.int64 if dtype is None and op == "sum" and source.dtype == bool else dtype


def scan(
    source: Array,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    dtype: Any = None,
    map: str | None = None,
    operands: Operands | None = None,
    count: Array | None = None,
) -> Array:
    """The running results, worked out in `dtype`, which may be wider than the source's."""
    output = _like(source, _result_type(source, op, dtype))
    fields = dict(op=_op_code(op), exclusive=exclusive, map=map, device_count=count)
    _enqueue("Scan", source, operands, output=output, **fields)
    return output


def reduce(
    source: Array,
    op: Op = "sum",
    *,
    dtype: Any = None,
    map: str | None = None,
    operands: Operands | None = None,
    count: Array | None = None,
) -> Array:
    """An array of one item, worked out in `dtype`."""
    output = _like(source, _result_type(source, op, dtype), length=1)
    _enqueue(
        "Reduce", source, operands, output=output, op=_op_code(op), map=map, device_count=count
    )
    return output


def compact(
    source: Array,
    keep: str | Array,
    *,
    operands: Operands | None = None,
    count: Array | None = None,
) -> tuple[Array, Array]:
    """An array that starts with the items that a predicate or a mask keeps, and their count."""
    if isinstance(keep, Array) and len(keep) != len(source):
        raise ValueError(f"the mask has {len(keep)} items, and the source {len(source)}")
    output, kept = _like(source), empty(source.queue, 1, np.uint64)
    fields = {"predicate" if isinstance(keep, str) else "mask": keep, "device_count": count}
    _enqueue("Compact", source, operands, output=output, output_count=kept, **fields)
    return output, kept


def sort(keys: Array, *, descending: bool = False, count: Array | None = None) -> Array:
    """The keys in order, with NaNs last, or first when descending."""
    output = _like(keys)
    _enqueue("Sort", keys, None, output=output, descending=descending, device_count=count)
    return output


def argsort(keys: Array, *, descending: bool = False, count: Array | None = None) -> Array:
    """The indices that sort the keys stably."""
    order = _like(keys, np.uint32)
    _enqueue("Sort", keys, None, output_indices=order, descending=descending, device_count=count)
    return order
