#!/usr/bin/env python3
"""Measures what `cltick run` costs and how true its reports are, beside Intel's Intercept Layer if
`cliloader` is on the PATH. Each measurement prints a Markdown table."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Bench:
    programs: Path
    scratch: Path
    rounds: int

    @property
    def recording(self) -> Path:
        return self.scratch / "recording"

    def cltick(self, *arguments: object) -> list[str]:
        return [str(word) for word in (self.programs / "cltick", *arguments)]

    def recorder(self, *options: str) -> list[str]:
        return self.cltick("run", "-q", "-o", self.recording, *options, "--")

    def launches(self, style: str, count: int, batch: int) -> list[str]:
        return [str(self.programs / "cltick-bench-launches"), style, str(count), str(batch)]

    def profilers(self) -> dict[str, list[str]]:
        """Maps each profiler to the words that go before the program."""
        found = {"cltick": self.recorder(), "cltick, 1 in 16": self.recorder("--sample", "16")}
        if shutil.which("cliloader"):
            dump = ["--dump-dir", str(self.scratch / "intercept")]
            found["Intercept Layer"] = ["cliloader", "-q", "--chrome-device-timeline", *dump]
        return found

    def report(self) -> Any:
        return json.loads(output_of(self.cltick("report", "--format", "json", self.recording)))

    def run_launches(self, command: list[str]) -> Any:
        """Gives the program's own figures, having checked that a recording missed nothing."""
        self.recording.unlink(missing_ok=True)
        figures = json.loads(output_of(command))
        if self.recording.exists() and self.report()["commands"]["timed"] != figures["launches"]:
            sys.exit(f"launches are missing from the recording of {' '.join(command)}")
        return figures


def output_of(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_titles(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def count_instructions(bench: Bench, prefix: list[str], style: str, batch: int) -> list[float]:
    """Per launch: on the enqueueing thread, and in the whole process."""
    count = max(batch, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "--tool=callgrind", "--instr-atstart=no", "--separate-threads=yes"]
        callgrind.append(f"--callgrind-out-file={folder}/%p")
        bench.run_launches(prefix + callgrind + bench.launches(style, count, batch))
        threads = [
            sum(map(int, re.findall(r"^totals: (\d+)", path.read_text(), re.MULTILINE)))
            for path in sorted(Path(folder).glob("*-*"))
        ]
    return [threads[0] / count, sum(threads) / count]


def measure_instructions(bench: Bench) -> None:
    """Instructions added to a launch. Targets: 1,250 on its thread (1,500 with a wait after 100),
    and 2,500 in the process."""
    profilers = bench.profilers()
    print_titles("Program (thread / process)", "Alone", *profilers)
    for title, style, batch in [
        ("waits after 1,000 launches", "plain", 1000),
        ("waits after 100", "plain", 100),
        ("100,000 launches pending", "held", 100_000),
        ("asks for events", "events", 1000),
        ("waits after each launch", "plain", 1),
    ]:
        thread, process = count_instructions(bench, [], style, batch)
        costs = [count_instructions(bench, prefix, style, batch) for prefix in profilers.values()]
        added = [f"{cost[0] - thread:+,.0f} / {cost[1] - process:+,.0f}" for cost in costs]
        print_row(title, f"{thread:,.0f} / {process:,.0f}", *added)


def measure_wall(bench: Bench) -> None:
    """Wall time of a launch. Targets on a GPU: cltick within 0.4 us of the program that times
    itself, and 1 in 16 within 1.2 us of the unprofiled one."""
    count, batch = 20_000, 1000
    plain = bench.launches("plain", count, batch)
    commands = {"unprofiled": plain, "timed by the program": bench.launches("timed", count, batch)}
    commands |= {name: prefix + plain for name, prefix in bench.profilers().items()}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(bench.rounds):
        for name, command in commands.items():
            times[name].append(bench.run_launches(command)["ns_per_launch"] / 1000)
    print_titles("Launch", "Median, us", "Range")
    for name, values in times.items():
        print_row(name, f"{statistics.median(values):.2f}", f"{min(values):.2f}-{max(values):.2f}")


def time_report(bench: Bench) -> tuple[float, int]:
    """Seconds and peak kilobytes. A child of this script would start at the script's own peak."""
    usage = bench.scratch / "usage"
    start = time.monotonic()
    output_of(["time", "-o", str(usage), "-f", "%M", *bench.cltick("report", bench.recording)])
    return time.monotonic() - start, int(usage.read_text())


def measure_scale(bench: Bench) -> None:
    """Long runs. Targets for a million launches: 64 MB on disk, flat memory, a summary in 1 s. For
    ten million: ten times that, and a report in 256 MB."""
    print_titles("Launches", "Program", "On disk", "Program's memory", "Report", "Report's memory")
    for count, title, style, batch in [
        (10**5, "waits after 1,000", "plain", 1000),
        (10**6, "waits after 1,000", "plain", 1000),
        (10**6, "waits after each", "plain", 1),
        (10**6, "only polls", "polls", 1000),
        (10**7, "waits after 1,000", "plain", 1000),
    ]:
        figures = bench.run_launches(bench.recorder() + bench.launches(style, count, batch))
        seconds, report_kb = time_report(bench)
        size = f"{bench.recording.stat().st_size / 1e6:.1f} MB"
        memory = [
            f"{kilobytes * 1024 / 1e6:.0f} MB" for kilobytes in (figures["peak_kb"], report_kb)
        ]
        print_row(f"{count:,}", title, size, memory[0], f"{seconds:.2f} s", memory[1])


def print_agreement(program: str, what: str, own: float, reported: float, unit: str) -> None:
    figures = f"{own:.3f} {unit}", f"{reported:.3f} {unit}", f"{reported / own - 1:+.1%}"
    print_row(program, what, *figures)


def rows_by_name(bench: Bench) -> dict[str, Any]:
    return {row["name"]: row for row in bench.report()["rows"]}


def compare_clpeak(bench: Bench) -> None:
    clpeak = bench.recorder() + ["clpeak", "-p", "0", "-d", "0", "--use-event-timer"]
    # The first run leaves the kernel compiled, so that no launch of the second waits for that.
    for _ in range(2):
        printed = output_of(clpeak + ["--kernel-latency"])
    own = float(re.findall(r"latency : ([\d.]+) us", printed)[0])
    (row,) = rows_by_name(bench).values()
    print_agreement("clpeak", "launch latency", own, row["queue_wait_ns"] / 1000, "us")

    printed = output_of(clpeak + ["--transfer-bandwidth"])
    trace = json.loads(output_of(bench.cltick("report", "--format", "chrome", bench.recording)))
    for name, call in ("write buffer", "enqueueWriteBuffer"), ("read buffer", "enqueueReadBuffer"):
        own = float(re.findall(call + r" *: ([\d.]+)", printed)[0])
        # clpeak times 20 blocking transfers, after one to warm up.
        timed = [event for event in trace["traceEvents"] if event["name"] == name][1:21]
        rate = sum(e["args"]["bytes"] for e in timed) / sum(e["dur"] for e in timed) / 1000
        print_agreement("clpeak", name, own, rate, "GB/s")


def compare_pyopencl(bench: Bench) -> None:
    script = str(Path(__file__).with_name("stencil.py"))
    own = json.loads(output_of(bench.recorder() + [sys.executable, script]))
    for name, row in rows_by_name(bench).items():
        print_agreement("PyOpenCL", name, own[name] / 1e6, row["total_ns"] / 1e6, "ms")


def compare_clblast(bench: Bench) -> None:
    own = json.loads(output_of(bench.recorder() + [str(bench.programs / "cltick-bench-gemm")]))
    kernels = [row for row in bench.report()["rows"] if row["kind"] == "kernel"]
    later = sum(row["total_ns"] - row["first_launches"]["total_ns"] for row in kernels)
    wall = own["later_calls_wall_ns"]
    print_agreement("CLBlast GEMM", "wall time, against all kernels", wall / 1e6, later / 1e6, "ms")


def measure_programs(bench: Bench) -> None:
    """Real programs' own timers against the report. Run it with a Python that has PyOpenCL."""
    print_titles("Program", "Figure", "Its own timer", "Report", "Difference")
    has_pyopencl = subprocess.run([sys.executable, "-c", "import pyopencl"]).returncode == 0
    for name, installed, compare in [
        ("clpeak", shutil.which("clpeak") is not None, compare_clpeak),
        ("PyOpenCL", has_pyopencl, compare_pyopencl),
        ("CLBlast", (bench.programs / "cltick-bench-gemm").exists(), compare_clblast),
    ]:
        if installed:
            compare(bench)
        else:
            print_row(name, "skipped: not installed", "", "", "")


def main() -> None:
    measurements = {
        "instructions": measure_instructions,
        "wall": measure_wall,
        "scale": measure_scale,
        "programs": measure_programs,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--rounds", type=int, default=5, help="how often to repeat wall times")
    arguments = parser.parse_args()
    measure = measurements[arguments.measurement]
    print(" ".join(str(measure.__doc__).split()), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(arguments.build.resolve() / "bin", Path(scratch), arguments.rounds))


if __name__ == "__main__":
    main()
