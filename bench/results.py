"""Reads the JSON that cltick-bench writes."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    contender: str
    kind: str
    median_ns: float


@dataclass(frozen=True)
class Result:
    device: str
    case: str
    items: int
    bytes: int
    timings: tuple[Timing, ...]
    errors: dict[str, str]

    def best(self, *kinds: str) -> Timing | None:
        """The fastest contender of these kinds."""
        rivals = [timing for timing in self.timings if timing.kind in kinds]
        return min(rivals, key=lambda timing: timing.median_ns) if rivals else None


def parse(text: str) -> list[Result]:
    document = json.loads(text)
    return [
        Result(
            device=f"{document['device']}, driver {document['driver']}",
            case=entry["case"],
            items=entry["items"],
            bytes=entry["bytes"],
            timings=tuple(
                Timing(name, timing["kind"], timing["median_ns"])
                for name, timing in entry["timings"].items()
                if "error" not in timing
            ),
            errors={
                name: timing["error"]
                for name, timing in entry["timings"].items()
                if "error" in timing
            },
        )
        for entry in document["results"]
        if "skipped" not in entry
    ]


def load(paths: list[Path]) -> list[Result]:
    """All the files' results. A later run of the same device, case and size replaces an earlier."""
    latest = {}
    for path in paths:
        try:
            results = parse(path.read_text(encoding="utf-8"))
        except OSError as error:
            raise SystemExit(error) from None
        except (ValueError, KeyError, TypeError) as error:
            raise SystemExit(f"{path}: not from cltick-bench --json ({error!r})") from None
        latest.update({(result.device, result.case, result.items): result for result in results})
    return list(latest.values())
