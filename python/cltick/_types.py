"""NumPy's dtypes as cltick's types and widths."""

import functools
from typing import Any

import numpy as np

from ._header import constants

BOOL = np.dtype(bool)
INDEX = np.dtype(np.int64)
COUNT = np.dtype(np.uint64)
BIT = constants["BIT"], 1

_CODES = {
    np.dtype(f"{kind}{size}"): constants[f"{kind.upper()}{8 * size}"]
    for kind, sizes in dict(u=(1, 2, 4, 8), i=(1, 2, 4, 8), f=(2, 4, 8)).items()
    for size in sizes
} | {BOOL: constants["U8"]}


@functools.cache
def component(dtype: Any) -> Any:
    """The type of which a number, complex number, vector or row is made. None for a record."""
    if dtype in _CODES:
        return dtype
    if dtype.subdtype:
        return component(dtype.base)
    if dtype in (np.complex64, np.complex128):
        return np.finfo(dtype).dtype
    if dtype.names:
        first = dtype[0]
        packed = [(first, k * first.itemsize) for k in range(dtype.itemsize // first.itemsize)]
        if first in _CODES and [dtype.fields[name][:2] for name in dtype.names] == packed:
            return first
    return None


@functools.lru_cache(1024)
def word(*sizes: int) -> Any:
    """The widest unsigned type whose size divides all of these."""
    return next(np.dtype(f"u{n}") for n in (8, 4, 2, 1) if not any(size % n for size in sizes))


@functools.lru_cache(1024)
def carrier(dtype: Any, *sizes: int) -> Any:
    """The type in which a snippet moves items: their own if every device has it, or else words."""
    is_plain = dtype in _CODES and (dtype.kind != "f" or dtype.itemsize == 4)
    found = word(dtype.itemsize, *sizes)
    return dtype if is_plain and found.itemsize == dtype.itemsize else found


@functools.cache
def item(dtype: Any) -> tuple[int, int]:
    """cltick's type and width. A record is a row of words, which can only be moved."""
    part = component(dtype)
    return words(dtype) if part is None else (_CODES[part], dtype.itemsize // part.itemsize)


def words(dtype: Any) -> tuple[int, int]:
    part = word(dtype.itemsize)
    return _CODES[part], dtype.itemsize // part.itemsize


def numeric(dtype: Any) -> Any:
    """The component of a dtype that must have one."""
    part = component(dtype)
    if part is None:
        raise TypeError(f"cltick cannot compute with {dtype}; cltick.field gives a record's fields")
    return part


@functools.cache
def readable(dtype: Any) -> None:
    """A snippet gets numbers, and a record's words. Other types would pass for numbers."""
    if component(dtype) is None and not (dtype.base.kind == "V" and dtype.base.isnative):
        raise TypeError(f"a snippet cannot read {dtype}, which can only be moved")


def real(dtype: Any, job: str) -> Any:
    if dtype not in _CODES:
        raise TypeError(f"{job} takes real numbers or booleans, not {dtype}")
    return dtype


def c_name(dtype: Any) -> str:
    """What a snippet calls a real type."""
    if dtype.kind == "f":
        return "double" if dtype.itemsize == 8 else "float"
    name = {1: "char", 2: "short", 4: "int", 8: "long"}[dtype.itemsize]
    return name if dtype.kind == "i" else f"u{name}"


@functools.cache
def nonzero(dtype: Any) -> str:
    """The predicate that holds for the items that NumPy takes as true."""
    return "any(x != 0)" if numeric(dtype).itemsize < dtype.itemsize else "x != 0"


def number(dtype: Any, item: str = "x") -> str:
    """An item's value. As in NumPy, a boolean is 1 whatever byte other than 0 it holds."""
    return f"({item} != 0)" if dtype.kind == "b" else item


@functools.cache
def conversion(source: Any, result: Any) -> str | None:
    """The map that converts items as NumPy's `astype` does, or None if they need none."""
    if result == BOOL:
        return nonzero(source)
    if source == result:
        return None
    if result.kind == "c" and source in _CODES:
        return f"(result_t)({number(source)}, 0)"
    if item(source)[1] != item(result)[1]:
        raise TypeError(f"cltick cannot convert {source} to {result}")
    if source == BOOL:
        return number(source)
    # The library widens by itself, and turns integers into floats.
    old, new = numeric(source), numeric(result)
    if (old.kind == "f") == (new.kind == "f"):
        return None if old.itemsize <= new.itemsize else "x"
    return "x" if old.kind == "f" else None


def element(dtype: Any, operand: str, index: str) -> str:
    """How a snippet reads one real number from an operand's array."""
    if dtype == np.float16:
        return f"vload_half({index}, {operand})"
    return number(dtype, f"{operand}[{index}]")
