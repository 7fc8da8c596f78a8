"""For each row of the tuning table: the cases that use it, and the values worth trying."""

from dataclasses import dataclass

Choices = dict[str, list[str]]


def choices(**fields: str) -> Choices:
    return {field: values.split() for field, values in fields.items()}


@dataclass(frozen=True)
class Row:
    cases: list[str]
    on_gpu: Choices
    # Empty where the CPU class does not use the row.
    on_cpu: Choices


TILES = choices(group="64 128 256 512", rows="3 5 7 9 13 19", per_unit="4 8 16 32")
LOOPS = choices(group="128 256 512 1024", rows="1 2 4 8", per_unit="2 4 8 64")
PASSES = choices(group="128 256 512", rows="8 16 24 40 64", per_unit="2 3 4 8")
CORES = choices(rows="32 64 128 256 512", per_unit="1 2 8")

ROWS = {
    "scan": Row(["scan,u32", "scan,u8"], TILES, CORES),
    "scan_wide": Row(["scan,f32,width=4"], TILES, CORES),
    "reduce": Row(["reduce,u32", "reduce,u8"], LOOPS, CORES),
    "select": Row(["compact,u32", "partition,u32"], TILES, CORES),
    "select_index": Row(["compact,u32,indices"], TILES, CORES),
    "select_narrow": Row(["compact,u8"], TILES, CORES),
    "unique": Row(["unique,u32"], TILES, CORES),
    "scan_by_key": Row(["scan-by-key,u32"], TILES, CORES),
    "reduce_by_key": Row(["reduce-by-key,u32"], TILES, CORES),
    "run_length": Row(["run-length,u32"], TILES, CORES),
    "mask": Row(["mask,u32"], LOOPS, CORES),
    "segments": Row(
        ["segmented-reduce,u32,run=8", "segmented-reduce,u32,run=1000"],
        choices(group="32 64 128", rows="2 4 8", per_unit="32 64 128", extra="2 4 8"),
        choices(per_unit="2 8 32", extra="32 128 512"),
    ),
    "sort": Row(["sort,u32"], PASSES, choices(rows="64 128 256 512", extra="8 9 10 11 12")),
    "sort_pairs": Row(["sort,u32,values=u32"], PASSES, {}),
    "sort_wide": Row(["sort,u64"], PASSES, {}),
    "sort_survey": Row(["sort,u8"], choices(rows="1 2 4", per_unit="2 4 8", extra="2 8 32"), {}),
    "gather": Row(["gather,u32,data=sorted"], LOOPS, choices(rows="16 64 512", per_unit="8 256")),
    "histogram": Row(["histogram,u32"], LOOPS | choices(extra="4 16 32"), CORES),
}
