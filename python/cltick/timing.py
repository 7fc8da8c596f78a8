"""True times of events, named ranges, and a report on a block of code."""

import collections
import contextlib
import ctypes
import html
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyopencl as cl

from . import _recording
from ._descriptor import text
from ._header import constants, types
from ._library import Error, check, expect, function

_SOURCES = {
    value: name.removeprefix("SOURCE_").lower()
    for name, value in constants.items()
    if name.startswith("SOURCE_")
}
_READS = {
    getattr(cl.command_type, name, None)
    for name in ("READ_BUFFER", "MAP_BUFFER", "SVM_MEMCPY", "SVM_MAP")
}


@dataclass(frozen=True)
class Time:
    """A device time, how far from the truth it may be, and where it comes from."""

    ns: int
    error_ns: int
    source: str


@dataclass(frozen=True)
class _Interval:
    start: Time
    end: Time

    @property
    def duration_ns(self) -> int:
        return self.end.ns - self.start.ns


@dataclass(frozen=True)
class Times(_Interval):
    """An event's five times. `busy_ns` is how long at least one of its commands ran."""

    queued: Time
    submit: Time
    complete: Time
    busy_ns: int


@dataclass(frozen=True)
class Span(_Interval):
    """One kernel of a primitive, or one command, primitive or inner range of a range."""

    label: str


def _time(found: Any) -> Time:
    return Time(found.ns, found.error_ns, _SOURCES[found.source])


def _check_seen(queue: cl.CommandQueue) -> None:
    expect(queue, cl.CommandQueue, "queue")
    if function("cltickGetDoor")(queue.int_ptr) == constants["DOOR_NONE"]:
        raise Error(
            "cltick did not see this queue created, so it cannot time it. Put `import cltick` "
            "before the first use of OpenCL, and in a notebook restart the kernel. If it is there "
            "already, the OpenCL loader ignores layers: start Python as `cltick run -- python`"
        )


def _check_timed(queue: cl.CommandQueue) -> None:
    _check_seen(queue)
    if not queue.properties & cl.command_queue_properties.PROFILING_ENABLE:
        raise Error(
            "this queue keeps no times: create it with "
            "properties=pyopencl.command_queue_properties.PROFILING_ENABLE",
            cl.status_code.PROFILING_INFO_NOT_AVAILABLE,
        )


def _finished(subject: Any) -> cl.Event:
    if isinstance(subject, (tuple, list)) and subject and hasattr(subject[0], "events"):
        subject = subject[0]
    if not isinstance(subject, cl.Event):
        # PyOpenCL adds an event for each `get`, too.
        work = [each for each in getattr(subject, "events", ()) if each.command_type not in _READS]
        if not work:
            raise ValueError("give an event, a closed range, or a result that still has its events")
        subject = work[-1]
    if subject.command_queue is None:
        raise ValueError("a user event has no times")
    _check_timed(subject.command_queue)
    subject.wait()
    return subject


def times(event: Any) -> Times:
    """Waits for an event, a range or the last work on a result, and gives its true times.

    >>> cltick.times(cltick.sort(a)).duration_ns > 0
    True
    """
    found = types["cltick_event_times"]()
    check(function("cltickGetEventTimes")(_finished(event).int_ptr, ctypes.byref(found)))
    names = ("queued", "submit", "start", "end", "complete")
    return Times(busy_ns=found.busy_ns, **{name: _time(getattr(found, name)) for name in names})


def spans(event: Any) -> list[Span]:
    """Waits as `times` does, and lists a primitive's kernels or a range's first 4,096 commands.

    >>> len(cltick.spans(cltick.sort(a))) > 0
    True
    """
    event, count, get = _finished(event), ctypes.c_size_t(), function("cltickGetEventSpans")
    check(get(event.int_ptr, 0, None, ctypes.byref(count)))
    found = (types["cltick_span"] * count.value)()
    check(get(event.int_ptr, count.value, found, None))
    return [Span(_time(s.start), _time(s.end), s.label.decode(errors="replace")) for s in found]


@dataclass
class Range:
    """Once the range is closed, `events` holds one event that covers its commands."""

    name: str
    events: list[cl.Event] = field(default_factory=list)


@contextlib.contextmanager
def range(queue: cl.CommandQueue, name: str) -> Iterator[Range]:
    """Takes in all that any library enqueues on `queue` during the block. It does not wait.

    >>> with cltick.range(queue, "step") as step:
    ...     total = cltick.sum(a)
    >>> [span.label for span in cltick.spans(step)]
    ['reduce']
    """
    _check_seen(queue)
    check(function("cltickBeginRange")(queue.int_ptr, text(name)))
    opened, handle = Range(name), ctypes.c_void_p()
    try:
        yield opened
    finally:
        check(function("cltickEndRange")(queue.int_ptr, ctypes.byref(handle)))
        opened.events.append(cl.Event.from_int_ptr(handle.value, retain=False))


def _printable(label: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in label)


@dataclass(repr=False)
class Report:
    """What a block of code ran. Printing it, or showing it in a notebook, waits for that work.

    In a notebook, or under `cltick run`, it is the profiler's report on the block. Elsewhere it is
    a table of the commands.
    """

    range: Range
    queue: cl.CommandQueue
    start_ns: int
    end_ns: int = 0

    def render(self, format: str = "table") -> str:
        """The profiler's report, in a format of `cltick report` such as "html" or "json"."""
        if _recording.current is None:
            raise Error("this process is not recorded: use a notebook, or `cltick run -- python`")
        work_end, device = ctypes.c_uint64(), self.queue.device.int_ptr
        to_host = function("cltickDeviceToHostTime")
        check(to_host(device, times(self.range).end.ns, ctypes.byref(work_end), None))
        end_ns = max(self.end_ns, work_end.value)
        return _recording.current.report(self.start_ns, end_ns, f"--format={format}")

    def durations(self) -> dict[str, list[int]]:
        """The nanoseconds of each command, by name, with the largest total first."""
        found = collections.defaultdict(list)
        for span in spans(self.range):
            found[span.label].append(span.duration_ns)
        return dict(sorted(found.items(), key=lambda item: -sum(item[1])))

    def __repr__(self) -> str:
        if not self.range.events:
            return "The block has not ended."
        return self.render() if _recording.current else self._table()

    def _table(self) -> str:
        whole, durations = times(self.range), self.durations()
        total = sum(sum(each) for each in durations.values()) or 1
        rows = [("Command", "Count", "Total ms", "Share", "Median us")]
        for label, each in durations.items():
            figures = f"{sum(each) / 1e6:.3f}", f"{sum(each) / total:.1%}"
            median = f"{statistics.median(each) / 1e3:.1f}"
            rows.append((_printable(label), str(len(each)), *figures, median))
        width = max(len(row[0]) for row in rows)
        lines = [row[0].ljust(width) + "".join(f"{cell:>11}" for cell in row[1:]) for row in rows]
        lines.append(f"Busy for {whole.busy_ns / 1e6:.3f} of {whole.duration_ns / 1e6:.3f} ms.")
        if sum(map(len, durations.values())) == constants["MAX_SPANS"]:
            lines.append(f"The table has only the first {constants['MAX_SPANS']} commands.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        if not (_recording.current and self.range.events):
            return f"<pre>{html.escape(repr(self))}</pre>"
        # A frame keeps the page's styles from the notebook's.
        page, style = html.escape(self.render("html")), "width:100%;height:48em;border:0"
        return f'<iframe sandbox style="{style}" srcdoc="{page}"></iframe>'


_open_blocks: list[None] = []


@contextlib.contextmanager
def _recorded() -> Iterator[None]:
    """A recording that started paused runs while any block is open."""
    pauses = _recording.current is not None and _recording.current.starts_paused
    _open_blocks.append(None)
    if pauses:
        check(function("cltickResumeRecording")())
    try:
        yield
    finally:
        _open_blocks.pop()
        if pauses and not _open_blocks:
            check(function("cltickPauseRecording")())


@contextlib.contextmanager
def profile(queue: cl.CommandQueue) -> Iterator[Report]:
    """Reports on all that the block enqueues on a profiling queue, your own kernels too.

    >>> with cltick.profile(queue) as report:
    ...     total = cltick.sum(a)
    >>> list(report.durations())
    ['reduce']
    """
    _check_timed(queue)
    with _recorded(), range(queue, "profile") as opened:
        report = Report(opened, queue, time.monotonic_ns())
        try:
            yield report
        finally:
            report.end_ns = time.monotonic_ns()
