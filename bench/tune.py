#!/usr/bin/env python3
"""Searches the tuning table for a device, by running cltick-bench under CLTICK_TUNING.

It varies one field at a time, keeps what is faster, and goes round until nothing is. Settings that
the device refuses or that give a wrong result are passed over. To search the whole table, some of
its rows, or values of your own on cases of your own:

    bench/tune.py -- build/bin/cltick-bench
    bench/tune.py scan select -- build/bin/cltick-bench --size 2^20,2^26
    bench/tune.py scan.group=128,256,512 scan.rows=7,11,15 -- build/bin/cltick-bench scan,u32
"""

import argparse
import json
import math
import os
import subprocess
import sys
from statistics import geometric_mean

from results import parse
from search_space import ROWS, Choices

Setting = dict[str, str]


def spell(setting: Setting) -> str:
    return ",".join(f"{field}={value}" for field, value in sorted(setting.items()))


def run_benchmark(command: list[str], setting: Setting, timeout: float) -> str | None:
    """Its JSON, unless it failed."""
    try:
        return subprocess.run(
            [*command, "--peers=none", "--json=-"],
            env={**os.environ, "CLTICK_TUNING": spell(setting)},
            stdout=subprocess.PIPE,
            text=True,
            timeout=timeout,
            check=True,
        ).stdout
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return None
    except OSError as error:
        raise SystemExit(error) from None


def measure(command: list[str], setting: Setting, timeout: float) -> float:
    """The geometric mean of cltick's times, in microseconds; infinite if any case failed."""
    output = run_benchmark(command, setting, timeout)
    if output is None:
        return math.inf
    times = [own.median_ns / 1e3 for result in parse(output) if (own := result.best("own"))]
    return geometric_mean(times) if times else math.inf


def search(command: list[str], choices: Choices, margin: float, timeout: float) -> Setting:
    known: dict[str, float] = {}

    def cost(setting: Setting) -> float:
        name = spell(setting)
        if name not in known:
            known[name] = measure(command, setting, timeout)
            time = "failed" if math.isinf(known[name]) else f"{known[name]:.1f} us"
            print(f"{time:>14}  {name or 'the table as it is'}", file=sys.stderr)
        return known[name]

    best: Setting = {}
    start = None
    while best != start:
        start = best
        for field, values in choices.items():
            limit = cost(best) * (1 - margin)
            rival = min(({**best, field: value} for value in values), key=cost)
            best = rival if cost(rival) < limit else best
    if math.isinf(cost(best)):
        raise SystemExit("the benchmark failed under every setting")
    return best


def search_rows(command: list[str], names: list[str], margin: float, timeout: float) -> Setting:
    """Searches each row by itself, on the cases that use it."""
    output = run_benchmark([*command, "reduce,n=1"], {}, timeout)
    if output is None:
        raise SystemExit("the benchmark does not run")
    is_cpu = json.loads(output)["is_cpu"]
    best: Setting = {}
    for name in names:
        row = ROWS[name]
        fields = row.on_cpu if is_cpu else row.on_gpu
        if fields:
            print(f"{name}, on {' '.join(row.cases)}", file=sys.stderr)
            choices = {f"{name}.{field}": values for field, values in fields.items()}
            best |= search([*command, *row.cases], choices, margin, timeout)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fields", nargs="*", metavar="ROW | ROW.FIELD=N,N...")
    parser.add_argument("--margin", type=float, default=1, help="least gain to keep, in percent")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one run")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    limits = arguments.margin / 100, arguments.timeout
    if not command:
        parser.error("end with --, and then the benchmark's command")
    if all(field in ROWS for field in arguments.fields):
        best = search_rows(command, arguments.fields or list(ROWS), *limits)
    elif all("=" in field for field in arguments.fields):
        pairs = (field.split("=", 1) for field in arguments.fields)
        best = search(command, {name: values.split(",") for name, values in pairs}, *limits)
    else:
        parser.error(f"give fields with their values, or some of these rows: {' '.join(ROWS)}")
    print(f"CLTICK_TUNING={spell(best)}")


if __name__ == "__main__":
    main()
