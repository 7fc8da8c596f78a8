"""Fills a descriptor from PyOpenCL arrays and enqueues it. Every warm call's cost is here."""

import ctypes
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _types
from ._header import constants, descriptors, types
from ._library import check, function
from ._results import Check, Checked, Counted

if TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:
    # Python has its own from 3.11 on. The annotations need only something to subscript.
    Unpack = list

Source: TypeAlias = Array | Counted
Shape = tuple[int, ...]


class Written(NamedTuple):
    """An operand that a statement writes."""

    array: Array


class Options(TypedDict, total=False):
    """What every function takes, as in PyOpenCL. The first two default to the first array's."""

    queue: cl.CommandQueue | None
    allocator: Callable[[int], Any] | None
    wait_for: Sequence[cl.Event] | None


_Array, _Operand, _Column = (types[f"cltick_{name}"] for name in ("array", "operand", "column"))
_Limit, _LIMIT_GIVEN = types["cltick_limit"], constants["LIMIT_GIVEN"]
_OR, _MAX_CHECKS = constants["OR"], constants["MAX_OPERANDS"]
_Handle = ctypes.c_void_p
_SVM = getattr(cl, "SVMPointer", ())
_adopt_event = cl.Event.from_int_ptr
_item = _types.item


@functools.lru_cache(1024)
def c_strides(shape: Shape, itemsize: int) -> Shape:
    return tuple(itemsize * math.prod(n or 1 for n in shape[k + 1 :]) for k in range(len(shape)))


@functools.lru_cache(1024)
def is_packed(shape: Shape, strides: Shape, itemsize: int) -> bool:
    axes = zip(shape, strides, c_strides(shape, itemsize))
    return 0 in shape or all(n == 1 or stride == packed for n, stride, packed in axes)


def is_run(array: Array) -> bool:
    """Whether a cltick_array can describe the items in C order."""
    strides, itemsize = array.strides, array.dtype.itemsize
    return len(strides) == 1 and strides[0] >= itemsize or is_packed(array.shape, strides, itemsize)


def view(
    array: Array,
    shape: Shape,
    strides: Shape,
    dtype: Any = None,
    skip: int = 0,
    checks: Sequence[Check] = (),
) -> Array:
    """Another layout of the same memory, starting `skip` bytes further on."""
    # PyOpenCL's checked constructor costs more than all the rest of a call.
    checks = checks or getattr(array, "checks", ())
    made = (Checked if checks else Array)(
        None,
        shape,
        array.dtype if dtype is None else dtype,
        allocator=array.allocator,
        data=array.base_data,
        offset=array.offset + skip,
        strides=strides,
        events=array.events,
        _fast=True,
        _size=math.prod(shape),
        _context=array.context,
        _queue=array.queue,
    )
    if checks:
        made.checks = checks
    return made


def _describe(field: Any, array: Array) -> None:
    """`array` is a run. An empty one has a type and no memory."""
    field.type, field.width = _item(array.dtype)
    if not array.size:
        return
    memory, stride = array.base_data, array.dtype.itemsize
    if isinstance(memory, _SVM):
        field.pointer = memory.svm_ptr
    else:
        field.buffer = memory.int_ptr
    if len(array.strides) == 1 and array.strides[0] > stride:
        field.stride = stride = array.strides[0]
    if array.offset:
        field.offset, field.field_offset = divmod(array.offset, stride)


def _is_unfinished_copy(event: cl.Event) -> bool:
    """Dropping the event of a copy from the host waits for it."""
    return isinstance(event, cl.NannyEvent) and event.command_execution_status > 0


@functools.cache
def _primitive(name: str) -> tuple[Any, Any, frozenset[str]]:
    """Its descriptor, its function and the names of the arrays that it writes."""
    arrays = [field for field, kind in descriptors[name]._fields_ if kind is _Array]
    written = frozenset(field for field in arrays if "output" in field or field == "total")
    return descriptors[name], function(f"cltickEnqueue{name}"), written


class Call:
    """One call of a public function: where its primitives go, and what they wait for.

    `source` is its first array, and `count` that array's length if only the device knows it.
    """

    __slots__ = (
        "source",
        "count",
        "is_counted",
        "queue",
        "context",
        "allocator",
        "wait_for",
        "checks",
    )

    def __init__(
        self,
        source: Source,
        count: Array | None = None,
        /,
        queue: cl.CommandQueue | None = None,
        allocator: Callable[[int], Any] | None = None,
        wait_for: Sequence[cl.Event] | None = None,
    ) -> None:
        self.checks: list[Check] = []
        self.count, self.is_counted = count, False
        array: Array = source if type(source) is Array else self.take(source)
        self.source = array
        self.queue = queue or array.queue
        if self.queue is None:
            raise ValueError("this array has no queue: give queue=")
        self.context = array.context
        self.allocator = allocator or array.allocator
        self.wait_for = wait_for or ()

    @property
    def length(self) -> int:
        """How many rows the source has."""
        shape: Shape = self.source.shape
        return shape[0] if shape else 1

    def take(self, source: Source) -> Array:
        """Takes in an array whose items go one to one with the first array's."""
        if not isinstance(source, Counted):
            return self.take_whole(source)
        if source.axis:
            raise ValueError("this array is counted along an inner axis: use its trim()")
        if self.count is not None and self.count is not source.count:
            raise ValueError("two different counts on the device meet here: trim() one array")
        self.count, self.is_counted = source.count, True
        return self.take_whole(source.array)

    def forget_count(self) -> Array | None:
        """Gives the source's count, when the result's length is another array's."""
        count, self.count, self.is_counted = self.count, None, False
        return count

    def take_whole(self, array: Any) -> Array:
        if isinstance(array, Counted):
            raise TypeError("this argument needs a known length: use its trim()")
        if not isinstance(array, Array):
            raise TypeError(
                f"expected a pyopencl.array.Array, not {type(array).__name__}: "
                "pyopencl.array.to_device makes one"
            )
        if isinstance(array, Checked):
            self.checks = [*dict.fromkeys([*self.checks, *array.checks])]
        return array

    def new(self, shape: Shape, dtype: Any, out: Array | None = None) -> Array:
        """The array for a result: a new one, or the caller's `out`."""
        if out is None:
            return self._allocate(shape, dtype, self.allocator, self.checks)
        if self.take_whole(out).shape != shape or out.dtype != dtype:
            raise ValueError(f"out must be {dtype} {shape}, not {out.dtype} {out.shape}")
        if not is_run(out):
            raise ValueError("out must be C-contiguous, or a forward slice with one axis")
        return self.checked(out) if self.checks else out

    def new_count(self) -> Array:
        return self._allocate((1,), _types.COUNT, self.allocator, self.checks)

    def temporary(self, shape: Shape, dtype: Any) -> Array:
        """A pool hands a dropped block out again at once, which only a queue in order makes safe."""
        unordered = (
            self.queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        )
        return self._allocate(shape, dtype, None if unordered else self.allocator, ())

    def _allocate(self, shape: Shape, dtype: Any, allocator: Any, checks: Sequence[Check]) -> Array:
        array = (Checked if checks else Array)(
            None,
            shape,
            dtype,
            allocator=allocator,
            strides=c_strides(shape, dtype.itemsize),
            _fast=True,
            _size=math.prod(shape),
            _context=self.context,
            _queue=self.queue,
        )
        if checks:
            array.checks = checks
        return array

    def upload(self, values: Any) -> Array:
        """Host values as an array, without the wait for the queue that `to_device` makes."""
        values = np.asarray(values, order="C")
        if values.dtype.hasobject:
            raise TypeError(f"cannot put these values on the device: {values!r}")
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return self._allocate(
            values.shape, values.dtype, lambda _: cl.Buffer(self.context, flags, hostbuf=values), ()
        )

    def forbid(
        self, items: Array, predicate: str, error: type[Exception], reason: str, **fields: Any
    ) -> None:
        """Results made from now on raise the error when they are read, if it holds for an item."""
        failed = self.temporary((), _types.BOOL)
        self.run(
            "Reduce", count=items.size, input=items, output=failed, map=predicate, op=_OR, **fields
        )
        self.checks = [*self.checks, Check(failed, error, (reason,))]
        while len(self.checks) >= _MAX_CHECKS:
            self._join_checks()

    def _join_checks(self) -> None:
        """Folds checks into one on the device, or a loop would gather them without end."""
        joined, rest = self.checks[:_MAX_CHECKS], self.checks[_MAX_CHECKS:]
        failed = self.temporary((), _types.BOOL)
        flags = {f"failed{k}": check.failed for k, check in enumerate(joined)}
        self.run(
            "Transform",
            count=1,
            output=failed,
            map=" | ".join(f"*{name}" for name in flags),
            operands=flags,
        )
        reasons = dict.fromkeys(reason for check in joined for reason in check.reasons)
        self.checks = [Check(failed, joined[0].error, (*reasons,)), *rest]

    def checked(self, array: Array) -> Array:
        """A view of the caller's own array that has this call's checks."""
        return view(array, array.shape, array.strides, checks=self.checks)

    def like_source(self, array: Array) -> Source:
        """A result that is as long as the source."""
        return Counted(array, self.count) if self.is_counted else array

    def run(self, primitive: str, /, only_build: Any = False, **fields: Any) -> cl.Event:
        """Enqueues a primitive, whose arrays are runs. Fields that are None keep their defaults."""
        descriptor, enqueue, outputs = _primitive(primitive)
        desc = descriptor()
        waits, written = [*self.wait_for], []
        held: list[Any] = []
        for name, value in fields.items():
            if value is None:
                continue
            if type(value) is int:
                setattr(desc, name, value)
            elif isinstance(value, Array):
                field = getattr(desc, name)
                if field is None:
                    # This field is a pointer to an array.
                    field = _Array()
                    held.append(field)
                    setattr(desc, name, ctypes.addressof(field))
                _describe(field, value)
                waits += value.events
                if name in outputs:
                    written.append(value)
            elif type(value) is str:
                setattr(desc, name, text(value))
            elif name == "operands":
                held.append(_fill_operands(desc, value, waits))
                written += [each.array for each in value.values() if type(each) is Written]
            elif name == "rows":
                _fill_rows(desc.rows, value, waits)
            elif name == "columns":
                held.append(_fill_columns(desc, value, waits))
                written += [output for _, output in value]
            elif isinstance(value, np.ndarray):
                setattr(desc, name, value.ctypes.data)
            else:
                setattr(desc, name, value)
        if only_build:
            reserve = function(f"cltickReserve{primitive}")
            return check(reserve(self.queue.int_ptr, ctypes.byref(desc), None))

        handle, count = _Handle(), len(waits)
        wait_list = (_Handle * count)(*[event.int_ptr for event in waits]) if count else None
        status = enqueue(
            self.queue.int_ptr, ctypes.byref(desc), count, wait_list, ctypes.byref(handle)
        )
        if status:
            check(status)
        event = _adopt_event(handle.value, False)
        for array in written:
            # Array.add_event waits once the list is long. The new event follows the old ones.
            if array.events:
                array.events[:] = filter(_is_unfinished_copy, array.events)
            array.events.append(event)
        return event


def text(value: str) -> bytes:
    if "\0" in value:
        raise ValueError(f"this text holds a null character: {value!r}")
    return value.encode()


def limit(items: int) -> Any:
    return _Limit(items | _LIMIT_GIVEN)


def _fill_operands(desc: Any, values: Mapping[str, Any], waits: list[cl.Event]) -> Any:
    """Values are packed arrays or NumPy scalars. Gives what must live until the enqueue."""
    operands, scalars = (_Operand * len(values))(), []
    for operand, (name, value) in zip(operands, values.items()):
        operand.name = text(name)
        if type(value) is Written:
            operand.written, value = True, value.array
        if isinstance(value, Array):
            _describe(operand.array, value)
            operand.array_limit.bits = value.size | _LIMIT_GIVEN
            waits += value.events
        else:
            scalars.append(ctypes.c_uint64.from_buffer_copy(value.tobytes().ljust(8)))
            operand.value, operand.type = ctypes.addressof(scalars[-1]), _item(value.dtype)[0]
    if values:
        desc.operands, desc.operand_count = ctypes.addressof(operands), len(values)
    return operands, scalars


def _fill_rows(rows: Any, fields: Mapping[str, Any], waits: list[cl.Event]) -> None:
    for name, value in fields.items():
        if name == "offsets":
            _describe(rows.offsets, value)
            waits += value.events
        else:
            setattr(rows, name, value)


def _fill_columns(desc: Any, pairs: Sequence[tuple[Array, Array]], waits: list[cl.Event]) -> Any:
    columns = (_Column * len(pairs))()
    for column, (source, target) in zip(columns, pairs):
        _describe(column.input, source)
        _describe(column.output, target)
        waits += source.events + target.events
    if pairs:
        desc.columns, desc.column_count = ctypes.addressof(columns), len(pairs)
    return columns


def numpy_call(a: Source, options: Options, count: Array | None = None) -> Call:
    """For the functions whose items are single numbers, while a device count counts rows."""
    call = Call(a, count, **options)
    if call.count is not None and len(call.source.shape) > 1:
        raise ValueError("an array with a count on the device must have one axis: use its trim()")
    return call
