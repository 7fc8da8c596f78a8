"""Results of which something, a length or an error, is known only on the device."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._descriptor import SVM

# Gives the error for a number that the device found, or for None if that is no longer known.
Explain: TypeAlias = Callable[[int | None], Exception]


@dataclass(eq=False, slots=True)
class Check:
    """An integer on the device, which is from `least` to `most` if a call went wrong."""

    number: Array
    least: int
    most: int
    explain: Explain


def _raise_errors(array: Array) -> None:
    for check in getattr(array, "checks", ()):
        number = _read(check.number).item()
        if check.least <= number <= check.most:
            raise check.explain(number)


def _read(array: Array) -> Any:
    """PyOpenCL's `get` takes only contiguous arrays, and of SVM only whole allocations."""
    if not array.size:
        return np.empty(array.shape, array.dtype)
    steps = [(length - 1) * stride for length, stride in zip(array.shape, array.strides)]
    start = array.offset + sum(min(step, 0) for step in steps)
    end = array.offset + sum(max(step, 0) for step in steps) + array.dtype.itemsize
    if isinstance(array.base_data, SVM):
        start, part = 0, {"byte_count": end}
    else:
        part = {"src_offset": start}
    raw = np.empty(end - start, np.uint8)
    cl.enqueue_copy(array.queue, raw, array.base_data, wait_for=array.events, **part)
    return np.ndarray(array.shape, array.dtype, raw, array.offset - start, array.strides)


class Checked(Array):  # type: ignore[misc]
    """A PyOpenCL array that raises, when it is read, an error that was found on the device."""

    checks: Sequence[Check] = ()

    def get(self, *arguments: Any, **keywords: Any) -> Any:
        _raise_errors(self)
        return super().get(*arguments, **keywords)

    def get_async(self, *arguments: Any, **keywords: Any) -> Any:
        """Waits for the checks, since an event could not raise their error later."""
        _raise_errors(self)
        return super().get_async(*arguments, **keywords)

    def map_to_host(self, *arguments: Any, **keywords: Any) -> Any:
        _raise_errors(self)
        return super().map_to_host(*arguments, **keywords)

    def _new_with_changes(self, *arguments: Any, **keywords: Any) -> Any:
        """PyOpenCL makes its views with this."""
        made = super()._new_with_changes(*arguments, **keywords)
        if made.base_data is self.base_data:
            made.checks = self.checks
        return made

    def _new_like_me(self, *arguments: Any, **keywords: Any) -> Any:
        """And its copies and the results of its arithmetic with this."""
        made = super()._new_like_me(*arguments, **keywords)
        made.checks = self.checks
        return made

    def set(self, *arguments: Any, **keywords: Any) -> None:
        super().set(*arguments, **keywords)
        self.checks = ()

    def fill(self, *arguments: Any, **keywords: Any) -> Any:
        super().fill(*arguments, **keywords)
        self.checks = ()
        return self


class Counted:
    """The first `count` items of `array` along `axis`, where `count` is on the device.

    It is no PyOpenCL array, since PyOpenCL would compute with the unused items too.

    >>> cltick.sum(cltick.unique(a)).get()
    array(13)
    """

    __slots__ = ("array", "count", "axis")

    def __init__(self, array: Array, count: Array, axis: int = 0) -> None:
        self.array, self.count, self.axis = array, count, axis

    @property
    def dtype(self) -> Any:
        return self.array.dtype

    @property
    def events(self) -> list[Any]:
        return [*self.count.events, *self.array.events]

    def trim(self) -> Array:
        """Waits for the count, and gives the items as a PyOpenCL array that shares the memory."""
        _raise_errors(self.array)
        _raise_errors(self.count)
        # The primitives too read a negative count, such as `find` may give, as 0.
        count = max(_read(self.count).item(), 0)
        return self.array[(slice(None),) * self.axis + (slice(count),)]

    def get(self) -> Any:
        """Waits, and gives the items as a NumPy array."""
        return _read(self.trim())

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("only the device knows this array's length: use its get() or trim()")

    # Python's defaults would make every Counted true, and unequal to every number.
    __array__ = __bool__ = __eq__ = __ne__ = _refuse
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"cltick.Counted({self.get()!r})"


class Compacted(Counted):
    """It also serves as the pair `array, count`."""

    __slots__ = ()

    def __getitem__(self, index: int) -> Array:
        return (self.array, self.count)[index]

    def __iter__(self) -> Iterator[Array]:
        return iter((self.array, self.count))
