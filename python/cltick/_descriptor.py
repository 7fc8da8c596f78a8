"""Fills a descriptor from PyOpenCL arrays and enqueues it. Most of a warm call's cost is here."""

import ctypes
import functools
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._header import constants, descriptors, types
from ._library import check, function
from ._types import item

Fields: TypeAlias = dict[str, Any]

_Array, _Operand, _Column = (types[f"cltick_{name}"] for name in ("array", "operand", "column"))
_Limit, _LIMIT_GIVEN, _I64 = types["cltick_limit"], constants["LIMIT_GIVEN"], constants["I64"]
SVM = getattr(cl, "SVMPointer", ())
_Handle, _adopt_event = ctypes.c_void_p, cl.Event.from_int_ptr


def text(value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"snippets and names are strings, not {value!r}")
    if "\0" in value:
        raise ValueError(f"this text holds a null character: {value!r}")
    return value.encode()


def limit(items: int) -> Any:
    if not 0 <= items < _LIMIT_GIVEN:
        raise ValueError(f"a limit is a number of items, not {items}")
    return _Limit(items | _LIMIT_GIVEN)


def _describe(field: Any, array: Array) -> None:
    """`array` is a run. An empty one has a type and no memory."""
    dtype, memory, strides = array.dtype, array.base_data, array.strides
    field.type, field.width = item(dtype)
    if not array.size:
        return
    if isinstance(memory, SVM):
        field.pointer = memory.svm_ptr
    else:
        field.buffer = memory.int_ptr
    stride = dtype.itemsize
    if len(strides) == 1 and strides[0] > stride and array.size > 1:
        field.stride = stride = strides[0]
    if array.offset:
        field.offset, field.field_offset = divmod(array.offset, stride)


class Descriptor:
    """One that is filled again and again, since making ctypes objects costs more than that."""

    def __init__(self, primitive: str, operands: tuple[str, ...]) -> None:
        kind = descriptors[primitive]
        self.primitive, self.function = primitive, function(f"cltickEnqueue{primitive}")
        # `enqueue` passes ctypes objects, which need no converting.
        self.function.argtypes = None
        self.memory = bytearray(ctypes.sizeof(kind) + len(operands) * ctypes.sizeof(_Operand))
        self.desc = desc = kind.from_buffer(self.memory)
        self.arrays = {name: getattr(desc, name) for name, each in kind._fields_ if each is _Array}
        self.outputs = {name for name in self.arrays if "output" in name or name == "total"}
        self.texts = {name for name, each in kind._fields_ if each is ctypes.c_char_p}
        self.table = (_Operand * len(operands)).from_buffer(self.memory, ctypes.sizeof(kind))
        self.operands = {}
        for operand, name in zip(self.table, operands):
            operand.name, number = text(name), ctypes.c_int64()
            raw = memoryview(number).cast("B")
            parts = operand.array, operand.array_limit, number, raw, ctypes.addressof(number)
            self.operands[name] = operand, *parts
            desc.operands, desc.operand_count = ctypes.addressof(self.table), len(operands)
        self.blank = bytes(self.memory)
        self.queue, self.event, self.waits = _Handle(), _Handle(), (_Handle * 16)()
        self.desc_pointer, self.event_pointer = ctypes.byref(desc), ctypes.byref(self.event)
        self.held: dict[str, Any] = {}

    def fill(self, fields: Fields, waits: list[cl.Event]) -> list[Array]:
        """Adds the arrays' events to `waits`, and gives those that the call writes."""
        self.memory[:] = self.blank
        desc, arrays, written = self.desc, self.arrays, []
        for name, value in fields.items():
            if value is None:
                continue
            if name in arrays:
                _describe(arrays[name], value)
                waits += value.events
                if name in self.outputs:
                    written.append(value)
            elif name in self.texts:
                setattr(desc, name, text(value))
            elif isinstance(value, int):
                setattr(desc, name, value)
            elif name == "operands":
                self._fill_operands(value, waits)
            elif name == "writes":
                self._fill_operands(value, waits)
                for each in value:
                    self.operands[each][0].written = True
                written += value.values()
            elif name == "columns":
                if value:
                    self._fill_columns(value, waits)
                    written += [output for _, output in value]
            else:
                self._fill_other(name, value, waits)
        return written

    def _fill_operands(self, values: Mapping[str, Any], waits: list[cl.Event]) -> None:
        """Values are packed arrays, NumPy scalars, or Python integers, which become longs."""
        for name, value in values.items():
            operand, array, array_limit, number, raw, address = self.operands[name]
            if type(value) is int:
                number.value, operand.value, operand.type = value, address, _I64
            elif isinstance(value, Array):
                _describe(array, value)
                array_limit.bits = value.size | _LIMIT_GIVEN
                waits += value.events
            else:
                raw[: value.itemsize] = value.data.tobytes()
                operand.value, operand.type = address, item(value.dtype)[0]

    def _fill_columns(self, pairs: list[tuple[Array, Array]], waits: list[cl.Event]) -> None:
        columns = self.held["columns"] = (_Column * len(pairs))()
        for column, (source, target) in zip(columns, pairs):
            _describe(column.input, source)
            _describe(column.output, target)
            waits += source.events + target.events
        self.desc.columns, self.desc.column_count = ctypes.addressof(columns), len(pairs)

    def _fill_other(self, name: str, value: Any, waits: list[cl.Event]) -> None:
        if name == "rows":
            rows = self.desc.rows
            for part, each in value.items():
                if part == "offsets":
                    _describe(rows.offsets, each)
                    waits += each.events
                else:
                    setattr(rows, part, each)
        elif name == "retyped":
            # This follows the arrays that it names.
            for part, each in value.items():
                self.arrays[part].type, self.arrays[part].width = each
        elif isinstance(value, Array):
            self.held[name] = _Array()
            _describe(self.held[name], value)
            waits += value.events
            setattr(self.desc, name, ctypes.addressof(self.held[name]))
        elif name == "build":
            self.desc.build = ctypes.addressof(value)
        else:
            setattr(self.desc, name, value.ctypes.data if type(value) is np.ndarray else value)

    def enqueue(self, queue: cl.CommandQueue, waits: list[cl.Event]) -> cl.Event:
        count = 0
        if len(waits) > 16:
            self.waits = (_Handle * len(waits))()
        handles = self.waits
        for event in waits:
            handles[count] = event.int_ptr
            count += 1
        self.queue.value = queue.int_ptr
        status = self.function(
            self.queue, self.desc_pointer, count, handles if count else None, self.event_pointer
        )
        if status:
            check(status)
        return _adopt_event(self.event.value, False)

    def reserve(self, queue: cl.CommandQueue) -> None:
        check(function(f"cltickReserve{self.primitive}")(queue.int_ptr, self.desc_pointer, None))


@functools.lru_cache(256)
def idle(primitive: str, *operands: str) -> list[Descriptor]:
    """The descriptors with these operands that no thread is using."""
    return []
