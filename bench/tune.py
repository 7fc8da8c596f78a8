#!/usr/bin/env python3
"""Searches the tuning table for a device, by running cltick-bench under CLTICK_TUNING.

It varies one field at a time, keeps what is faster, and goes round until nothing is. Settings that
the device refuses or that give a wrong result are passed over. For example:

    bench/tune.py scan.group=128,256,512 scan.rows=7,11,15 -- build/bin/cltick-bench scan,u32
"""

import argparse
import math
import os
import subprocess
import sys
from statistics import geometric_mean

from results import parse

Setting = dict[str, str]


def spell(setting: Setting) -> str:
    return ",".join(f"{field}={value}" for field, value in sorted(setting.items()))


def measure(command: list[str], setting: Setting, timeout: float) -> float:
    """The geometric mean of cltick's times, in microseconds; infinite if any case failed."""
    try:
        run = subprocess.run(
            [*command, "--peers=none", "--json=-"],
            env={**os.environ, "CLTICK_TUNING": spell(setting)},
            stdout=subprocess.PIPE,
            text=True,
            timeout=timeout,
            check=True,
        )
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return math.inf
    except OSError as error:
        raise SystemExit(error) from None
    times = [own.median_ns / 1e3 for result in parse(run.stdout) if (own := result.best("own"))]
    return geometric_mean(times) if times else math.inf


def search(
    command: list[str], choices: dict[str, list[str]], margin: float, timeout: float
) -> Setting:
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


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fields", nargs="+", metavar="ALGORITHM.FIELD=N,N...")
    parser.add_argument("--margin", type=float, default=1, help="least gain to keep, in percent")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one run")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if not command or not all("=" in field for field in arguments.fields):
        parser.error("give fields with their values, then --, then the benchmark's command")
    pairs = (field.split("=", 1) for field in arguments.fields)
    choices = {name: values.split(",") for name, values in pairs}
    best = search(command, choices, arguments.margin / 100, arguments.timeout)
    print(f"CLTICK_TUNING={spell(best)}")


if __name__ == "__main__":
    main()
