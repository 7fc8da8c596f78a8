#!/usr/bin/env python3
"""Ranks cltick-bench's cases by their distance from the best peers and from the floor."""

import argparse
import signal
from pathlib import Path
from statistics import geometric_mean

from results import Result, load

# A title, the kinds of contender that it takes the best of, and the smallest job that it ranks.
# Small jobs cost a launch whatever they move, so the floor says nothing about them.
YARDSTICKS = [
    ("the best OpenCL peer", ("opencl",), 1),
    ("CUB", ("cuda",), 1),
    ("CUB, from 2^20 items up", ("cuda",), 2**20),
    ("the best library on the host", ("host",), 1),
    ("the floor, from 2^20 items up", ("floor",), 2**20),
    ("an empty launch", ("launch",), 1),
]


def rank(results: list[Result], title: str, kinds: tuple[str, ...], worst: int) -> None:
    rows = sorted(
        (rival.median_ns / own.median_ns, result.case, result.items, own.median_ns, rival.contender)
        for result in results
        if (own := result.best("own")) and (rival := result.best(*kinds))
    )
    if not rows:
        return
    speeds = [row[0] for row in rows]
    print(
        f"\ncltick's speed against {title}: geometric mean {geometric_mean(speeds):.2f}x "
        f"over {len(rows)} cases, slower in {sum(speed < 1 for speed in speeds)}"
    )
    for speed, case, items, own_ns, contender in rows[:worst]:
        print(f"  {speed:7.2f}x  {case:<34} {items:>10} {own_ns / 1e3:12.1f} us  {contender}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from cltick-bench --json")
    parser.add_argument("--worst", type=int, default=10, help="cases to list in each ranking")
    arguments = parser.parse_args()
    # End quietly under `head`.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    everything = load(arguments.files)
    for device in dict.fromkeys(result.device for result in everything):
        results = [result for result in everything if result.device == device]
        print(device)
        for result in results:
            for contender, error in result.errors.items():
                print(f"  {contender} failed on {result.case} at {result.items}: {error}")
        for title, kinds, smallest in YARDSTICKS:
            rank([r for r in results if r.items >= smallest], title, kinds, arguments.worst)


if __name__ == "__main__":
    main()
