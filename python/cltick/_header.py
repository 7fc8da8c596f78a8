"""Reads cltick.h, so that no struct, constant or signature is written a second time."""

import ctypes
import os
import re
from typing import Any

import cltick_native

with open(os.path.join(cltick_native.INCLUDE, "cltick.h"), encoding="utf-8") as _file:
    _TEXT = re.sub(r"/\*.*?\*/", "", _file.read(), flags=re.DOTALL)

# C's type names and their ctypes. The header's own typedefs and structs are added below.
types: dict[str, Any] = {
    "size_t": ctypes.c_size_t,
    "cl_int": ctypes.c_int32,
    "cl_uint": ctypes.c_uint32,
    "cl_bool": ctypes.c_uint32,
    "cl_long": ctypes.c_int64,
    "cl_ulong": ctypes.c_uint64,
    "cl_double": ctypes.c_double,
    **dict.fromkeys(
        ["cl_mem", "cl_event", "cl_command_queue", "cl_context", "cl_device_id"], ctypes.c_void_p
    ),
}

# The enumerators and the macros that are plain numbers, without the prefix CLTICK_.
constants: dict[str, int] = {
    name: int(number, 0)
    for name, number in re.findall(r"#define CLTICK_(\w+) (0x[0-9a-f]+|\d+)U?L*\n", _TEXT)
}


def _parse(declaration: str) -> tuple[str, Any]:
    """The name and type of a field, parameter or function, such as `const char *label`."""
    match = re.fullmatch(
        r"\s*(?:const )?(\w+)\s+(\**)(?:const \**)?(\w+)(?:\[(\w+)\])?", declaration
    )
    if not match:
        raise ImportError(f"cannot read this part of cltick.h: {declaration}")
    base, stars, name, length = match.groups()
    kind = (ctypes.c_char_p if base == "char" else ctypes.c_void_p) if stars else types[base]
    if length:
        kind *= int(length) if length.isdigit() else constants[length.removeprefix("CLTICK_")]
    return name, kind


def _read_constants() -> None:
    for body in re.findall(r"enum \{(.*?)\}", _TEXT, re.DOTALL):
        value = -1
        for name, given in re.findall(r"CLTICK_(\w+)(?: = (\d+))?", body):
            constants[name] = value = int(given) if given else value + 1


def _read_types() -> None:
    pattern = r"^typedef (?:struct \w+ \{(.*?)\}|(\w+)) (\w+);"
    for body, alias, name in re.findall(pattern, _TEXT, re.DOTALL | re.MULTILINE):
        # With no slots, a mistyped field is an error and not a new attribute.
        members = {"_fields_": [_parse(field) for field in body.split(";")[:-1]], "__slots__": ()}
        types[name] = types[alias] if alias else type(name, (ctypes.Structure,), members)


def bind(library: ctypes.CDLL, name: str) -> Any:
    """The library's function of that name, with the header's signature."""
    [(head, parameters)] = re.findall(rf"^(\w[\w *]*\b{name})\(([^)]*)\);", _TEXT, re.MULTILINE)
    function = library[name]
    function.restype = _parse(head)[1]
    function.argtypes = [_parse(each)[1] for each in parameters.split(",") if each != "void"]
    return function


_read_constants()
_read_types()

# Each primitive's name, such as ReduceByKey, and its descriptor.
descriptors: dict[str, Any] = {
    name: types[kind] for name, kind in re.findall(r"\bX\((\w+), (cltick_\w+)\)", _TEXT)
}
