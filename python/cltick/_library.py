"""Loads the library, and has PyOpenCL's loader run it as a layer."""

import contextlib
import ctypes
import functools
import os
from collections.abc import Iterator
from typing import Any

import cltick_native
import pyopencl as cl

from . import _header, _recording

_NAME = os.path.basename(cltick_native.LIBRARY)
version = ".".join(str(_header.constants[f"VERSION_{p}"]) for p in ("MAJOR", "MINOR", "PATCH"))


class Error(RuntimeError):
    """A refused call. The message names the cause, and `code` is OpenCL's error code."""

    def __init__(self, message: str, code: int = cl.status_code.INVALID_OPERATION) -> None:
        super().__init__(message)
        self.code = code


def _start_loader() -> None:
    """A loader reads OPENCL_LAYERS once, at its first call."""
    # A machine with no driver can still import the package.
    with contextlib.suppress(cl.Error):
        cl.get_platforms()


def _open() -> ctypes.CDLL:
    """Prefers a copy that the process has already, which is the one that sees its queues."""
    with contextlib.suppress(OSError):
        loaded = ctypes.CDLL(_NAME, os.RTLD_NOLOAD)
        if _header.bind(loaded, "cltickGetVersion")().decode() == version:
            return loaded
    return ctypes.CDLL(cltick_native.LIBRARY)


@contextlib.contextmanager
def _variable(name: str, value: str | None) -> Iterator[None]:
    old = os.environ.get(name)
    if value is not None:
        os.environ[name] = value
    try:
        yield
    finally:
        if old is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = old


def _load() -> ctypes.CDLL:
    layers = os.environ.get("OPENCL_LAYERS")
    with _variable("CLTICK_RECORDING", _recording.current.path if _recording.current else None):
        if layers and "libcltick" in layers:
            _start_loader()
            return _open()
        library = _open()
        # The bare name finds the loaded copy. Its path could hold a colon, which splits the list.
        with _variable("OPENCL_LAYERS", f"{layers}:{_NAME}" if layers else _NAME):
            _start_loader()
        return library


_library = _load()


@functools.cache
def function(name: str) -> Any:
    return _header.bind(_library, name)


# Bound now, so that nothing comes between a failure and the reading of its message.
_get_last_error = function("cltickGetLastError")


def check(status: int) -> None:
    if status:
        raise Error(_get_last_error().decode(errors="replace"), status)


def expect(value: Any, kind: type, name: str) -> Any:
    """All of PyOpenCL's objects have a handle, and one of the wrong kind would crash the driver."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a pyopencl.{kind.__name__}, not {type(value).__name__}")
    return value


def release_caches(context: cl.Context | None = None) -> None:
    """Frees the programs and scratch that cltick keeps for a context, by default for all."""
    handle = None if context is None else expect(context, cl.Context, "context").int_ptr
    check(function("cltickReleaseCaches")(handle))
