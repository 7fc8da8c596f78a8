"""One call of a public function: its queue, its memory, its checks and its primitives."""

import functools
import itertools
import math
import secrets
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _types
from ._descriptor import Descriptor, Fields, idle
from ._header import constants
from ._library import expect
from ._results import Check, Checked, Counted, Explain

if TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:

    class Unpack(tuple):
        """Makes `help` show the keywords themselves."""

        def __class_getitem__(cls, keywords: type) -> "Unpack":
            return cls(keywords.__annotations__)

        def __repr__(self) -> str:
            return f"<{', '.join(self)}>"


Source: TypeAlias = Array | Counted
Shape = tuple[int, ...]


class Options(TypedDict, total=False):
    """What every function takes. The first two default to the first array's, as in PyOpenCL."""

    queue: cl.CommandQueue | None
    allocator: Callable[[int], Any] | None
    wait_for: Sequence[cl.Event] | None
    label: str | None


_MAX_CHECKS = constants["MAX_OPERANDS"] - 1
_OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE

# Numbers that no memory holds by chance.
_tickets = itertools.count(2**61 + secrets.randbits(61))


@functools.lru_cache(1024)
def c_strides(shape: Shape, itemsize: int) -> Shape:
    return tuple(itemsize * math.prod(n or 1 for n in shape[k + 1 :]) for k in range(len(shape)))


@functools.lru_cache(1024)
def _strides_and_size(shape: Shape, itemsize: int) -> tuple[Shape, int]:
    return c_strides(shape, itemsize), math.prod(shape)


@functools.lru_cache(1024)
def is_packed(shape: Shape, strides: Shape, itemsize: int) -> bool:
    axes = zip(shape, strides, c_strides(shape, itemsize))
    return 0 in shape or all(n == 1 or stride == packed for n, stride, packed in axes)


def is_aligned(array: Array) -> bool:
    """A field of NumPy's records, which have no padding by default, may not be."""
    size = array.dtype.itemsize // _types.item(array.dtype)[1]
    return not math.gcd(array.offset, *array.strides) % size


def is_run(array: Array) -> bool:
    """Whether a cltick_array can describe the items in C order."""
    strides, itemsize = array.strides, array.dtype.itemsize
    if strides == (itemsize,):
        return True
    is_slice = len(strides) == 1 and strides[0] > itemsize
    return (is_slice or is_packed(array.shape, strides, itemsize)) and is_aligned(array)


def view(
    array: Array,
    shape: Shape,
    strides: Shape,
    dtype: Any = None,
    skip: int = 0,
    checks: Sequence[Check] = (),
) -> Array:
    """Another layout of the same memory, starting `skip` bytes further on."""
    checks = checks or getattr(array, "checks", ())
    # fmt: off
    made = (Checked if checks else Array)(
        None, shape, array.dtype if dtype is None else dtype, "C", array.allocator, array.base_data,
        array.offset + skip, strides, array.events, None, True, math.prod(shape), array.context,
        array.queue)
    # fmt: on
    if checks:
        made.checks = checks
    return made


def _is_unfinished_copy(event: cl.Event) -> bool:
    """Dropping the event of a copy from the host waits for it."""
    return isinstance(event, cl.NannyEvent) and event.command_execution_status > 0


class Call:
    """One call of a public function: where its primitives go, and what they wait for.

    `source` is its first array, with `length` rows, of which only `count` may be in use.
    """

    __slots__ = (
        "source",
        "length",
        "count",
        "is_counted",
        "queue",
        "context",
        "allocator",
        "wait_for",
        "label",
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
        label: str | None = None,
    ) -> None:
        self.checks: list[Check] = []
        self.count, self.is_counted = None if count is None else self.take_count(count), False
        array: Array = source if type(source) is Array else self.take(source)
        self.source, self.length = array, array.shape[0] if array.shape else 1
        self.queue = array.queue if queue is None else expect(queue, cl.CommandQueue, "queue")
        if self.queue is None:
            raise ValueError("this array has no queue: give queue=")
        self.context = array.context
        # Pools and SVM give a dropped block up in their own queue's order, while another may use it.
        is_home = queue is None or array.queue is None or queue == array.queue
        self.allocator = allocator or (array.allocator if is_home else None)
        self.label = label
        self.wait_for = [expect(e, cl.Event, "each wait") for e in wait_for] if wait_for else ()

    def take(self, source: Source) -> Array:
        """Takes in an array whose items go one to one with the first array's."""
        if not isinstance(source, Counted):
            return self.take_whole(source)
        if source.axis:
            raise ValueError("this array is counted along an inner axis: use its trim()")
        if self.count is not None and self.count is not source.count:
            raise ValueError("two different counts on the device meet here: trim() one array")
        self.count, self.is_counted = self.take_count(source.count), True
        return self.take_whole(source.array)

    def numbers_in(self, array: Array) -> int:
        """The size of an array that is taken number by number, while a device count counts rows."""
        if self.count is not None and len(array.shape) > 1:
            raise ValueError("an array with a count on the device must have one axis: use trim()")
        size: int = array.size
        return size

    def take_count(self, count: Array) -> Array:
        if self.take_whole(count, "count").size != 1:
            raise ValueError(f"count must hold one integer, not {count.size}")
        _types.real(count.dtype, "count")
        return count

    def forget_count(self) -> Array | None:
        """Gives the source's count, when the result's length is another array's."""
        count, self.count, self.is_counted = self.count, None, False
        return count

    def take_whole(self, array: Any, name: str = "this argument") -> Array:
        if type(array) is Array:
            return array
        if isinstance(array, Counted):
            raise TypeError(f"{name} needs a known length: use its trim(), or its whole .array")
        if not isinstance(array, Array):
            raise TypeError(
                f"{name} must be a pyopencl.array.Array, not {type(array).__name__}: "
                "pyopencl.array.to_device makes one"
            )
        if isinstance(array, Checked):
            self.checks = [*dict.fromkeys([*self.checks, *array.checks])]
        return array

    def new(self, shape: Shape, dtype: Any, out: Array | None = None) -> Array:
        """The array for a result: a new one, or the caller's `out`."""
        if self.checks:
            self._join_checks()
        if out is None:
            return self._allocate(shape, dtype, self.allocator, self.checks)
        # The errors of what `out` held before go with its values.
        if not isinstance(out, Array):
            self.take_whole(out, "out")
        if out.shape != shape or out.dtype != dtype:
            raise ValueError(f"out must be {dtype} {shape}, not {out.dtype} {out.shape}")
        if not is_run(out):
            raise ValueError("out must be C-contiguous, or a forward slice with one axis")
        if self.checks and type(out) is Array:
            # Its owner reads `out` itself, and would never see the errors of a view.
            out.__class__ = Checked
        if isinstance(out, Checked):
            out.checks = self.checks
            return out
        return self.checked(out) if self.checks else out

    def new_count(self) -> Array:
        return self._allocate((1,), _types.COUNT, self.allocator, self.checks)

    def temporary(self, shape: Shape, dtype: Any) -> Array:
        """A pool hands a dropped block out again at once, which only a queue in order makes safe."""
        allocator = self.allocator
        if allocator is not None and self.queue.properties & _OUT_OF_ORDER:
            allocator = None
        return self._allocate(shape, dtype, allocator, ())

    def _allocate(self, shape: Shape, dtype: Any, allocator: Any, checks: Sequence[Check]) -> Array:
        strides, size = _strides_and_size(shape, dtype.itemsize)
        # This is PyOpenCL's `_fast` constructor. Its checks, or keywords, would double the cost.
        # fmt: off
        array = (Checked if checks else Array)(
            None, shape, dtype, "C", allocator, None, 0, strides, None, None, True, size,
            self.context, self.queue)
        # fmt: on
        if checks:
            array.checks = checks
        return array

    def upload(self, values: Any) -> Array:
        """Host values as an array, without the wait for the queue that `to_device` makes."""
        values = np.asarray(values, order="C")
        if values.dtype.hasobject:
            raise TypeError(f"cannot put these values on the device: {values!r}")
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        array = self._allocate(
            values.shape, values.dtype, lambda _: cl.Buffer(self.context, flags, hostbuf=values), ()
        )
        # What is computed from the array gets its memory from this.
        array.allocator = self.allocator
        return array

    def forbid(self, number: Array, least: int, most: int, explain: Explain) -> None:
        """Results made from now on raise an error when they are read, if `number` lies between."""
        self.checks = [*self.checks, Check(number, least, most, explain)]

    def alarm(self, explain: Explain) -> tuple[Array, int]:
        """Writing the ticket to the array fails the results. So nothing has to clear it first."""
        number, ticket = self.temporary((), _types.INDEX), next(_tickets)
        self.forbid(number, ticket, ticket, explain)
        return number, ticket

    def _join_checks(self) -> None:
        """Folds checks into one on the device, or a loop would gather them without end.

        The last is never among them, so its number may be written later.
        """
        while len(self.checks) > _MAX_CHECKS:
            self.checks = [self._joined(self.checks[:_MAX_CHECKS]), *self.checks[_MAX_CHECKS:]]

    def _joined(self, joined: list[Check]) -> Check:
        failed = self.temporary((), _types.INDEX)
        operands = {f"n{k}": check.number for k, check in enumerate(joined)}
        map = " | ".join(
            f"((long)*{name} >= bounds[{2 * k}] && (long)*{name} <= bounds[{2 * k + 1}])"
            for k, name in enumerate(operands)
        )
        operands["bounds"] = self.upload(np.int64([(each.least, each.most) for each in joined]))
        self.run("Transform", count=1, output=failed, map=map, operands=operands)
        errors = [check.explain(None) for check in joined]
        reasons = dict.fromkeys(part for error in errors for part in str(error).split("; or "))
        kind, message = type(errors[0]), "; or ".join(reasons)
        return Check(failed, 1, 1, lambda _: kind(message))

    def checked(self, array: Array) -> Array:
        """A view of the caller's own array that has this call's checks."""
        self._join_checks()
        return view(array, array.shape, array.strides, checks=self.checks)

    def like_source(self, array: Array) -> Source:
        """A result that is as long as the source."""
        return Counted(array, self.count) if self.is_counted else array

    def run(self, primitive: str, /, **fields: Any) -> None:
        self.enqueue(primitive, fields)

    def enqueue(self, primitive: str, fields: Fields, only_build: bool = False) -> None:
        """Enqueues a primitive, whose arrays are runs. Fields that are None keep their defaults.

        `writes` are the operands that a statement writes, and `retyped` gives arrays other types.
        """
        key: tuple[str, ...] = (primitive,)
        if "operands" in fields:
            key = (primitive, *fields["operands"], *(fields.get("writes") or ()))
        if self.label is not None:
            fields["label"] = str(self.label)
        descriptors, waits = idle(*key), [*self.wait_for]
        try:
            descriptor = descriptors.pop()
        except IndexError:
            descriptor = Descriptor(primitive, key[1:])
        written = descriptor.fill(fields, waits)
        if only_build:
            return descriptor.reserve(self.queue)
        event = descriptor.enqueue(self.queue, waits)
        descriptors.append(descriptor)
        for array in written:
            # Array.add_event waits once the list is long. The new event follows the old ones.
            if array.events:
                array.events[:] = filter(_is_unfinished_copy, array.events)
            array.events.append(event)


def numpy_call(a: Source, options: Options, count: Array | None = None) -> Call:
    """For the functions whose items are single numbers."""
    call = Call(a, count, **options) if options else Call(a, count)
    if call.count is not None:
        call.numbers_in(call.source)
    return call
