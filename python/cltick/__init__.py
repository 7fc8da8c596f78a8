"""Parallel primitives on PyOpenCL arrays, and true times for every OpenCL event.

Import it before the first use of OpenCL. docs/python.md is the manual. In the functions' examples,
`queue` is a profiling queue and `a` is `to_device(queue, np.array([3, 1, 4, 1, 5], np.int32))`.
"""

from ._layout import field
from ._library import Error, release_caches
from ._library import version as __version__
from ._results import Counted
from .counting import bincount, count_bins, histogram
from .distinct import unique
from .folds import (
    for_each,
    reduce,
    reduce_by_key,
    scan,
    scan_by_key,
    segmented_reduce,
    segmented_scan,
    transform,
)
from .indexing import compress, flatnonzero, put, take
from .moves import compact, find, gather, mask, partition, run_length, scatter, unique_consecutive
from .ordering import merge, search, segmented_sort, sort_by, sort_by_key, top_k_by_key
from .reductions import (
    all,
    any,
    argmax,
    argmin,
    count_nonzero,
    cumprod,
    cumsum,
    max,
    min,
    prod,
    sum,
)
from .sorting import argsort, searchsorted, sort, top_k
from .timing import Report, Span, Time, Times, profile, range, spans, times

__all__ = [
    "Counted",
    "Error",
    "Report",
    "Span",
    "Time",
    "Times",
    "__version__",
    "all",
    "any",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "compact",
    "compress",
    "count_bins",
    "count_nonzero",
    "cumprod",
    "cumsum",
    "field",
    "find",
    "flatnonzero",
    "for_each",
    "gather",
    "histogram",
    "mask",
    "max",
    "merge",
    "min",
    "partition",
    "prod",
    "profile",
    "put",
    "range",
    "reduce",
    "reduce_by_key",
    "release_caches",
    "run_length",
    "scan",
    "scan_by_key",
    "scatter",
    "search",
    "searchsorted",
    "segmented_reduce",
    "segmented_scan",
    "segmented_sort",
    "sort",
    "sort_by",
    "sort_by_key",
    "spans",
    "sum",
    "take",
    "times",
    "top_k",
    "top_k_by_key",
    "transform",
    "unique",
    "unique_consecutive",
]
