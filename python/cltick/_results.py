"""Results of which something, a length or an error, is known only on the device."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyopencl.array import Array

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
        number = Array.get(check.number).item()
        if check.least <= number <= check.most:
            raise check.explain(number)


class Checked(Array):  # type: ignore[misc]
    """A PyOpenCL array whose `get` raises an error that was found on the device."""

    checks: Sequence[Check] = ()

    def get(self, *arguments: Any, **keywords: Any) -> Any:
        _raise_errors(self)
        return super().get(*arguments, **keywords)

    def _new_with_changes(self, *arguments: Any, **keywords: Any) -> Any:
        """PyOpenCL makes its views with this."""
        view = super()._new_with_changes(*arguments, **keywords)
        view.checks = self.checks
        return view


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
        return self.array[(slice(None),) * self.axis + (slice(self.count.get().item()),)]

    def get(self) -> Any:
        """Waits, and gives the items as a NumPy array."""
        # The counted axis is the outermost in memory, and PyOpenCL copies only contiguous arrays.
        others = [axis for axis in range(self.array.ndim) if axis != self.axis]
        rows = self.trim().transpose([self.axis, *others]).get()
        return rows.transpose([*range(1, self.axis + 1), 0, *range(self.axis + 1, rows.ndim)])

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise TypeError("this array is on the device: use its get()")

    def __repr__(self) -> str:
        return f"cltick.Counted({self.get()!r})"


class Compacted(Counted):
    """It also serves as the pair `array, count`."""

    __slots__ = ()

    def __getitem__(self, index: int) -> Array:
        return (self.array, self.count)[index]

    def __iter__(self) -> Iterator[Array]:
        return iter((self.array, self.count))
