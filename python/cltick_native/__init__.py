"""Where cltick's library, headers and command are. Importing this does not start OpenCL."""

import glob
import importlib.util
import os
import signal
import sys

_FOLDER = os.path.dirname(os.path.abspath(__file__))
LIBRARY = os.path.join(_FOLDER, "lib", "libcltick.so.0")
INCLUDE = os.path.join(_FOLDER, "include")
COMMAND = os.path.join(_FOLDER, "bin", "cltick")


def _use_own_loader(environment: dict[bytes, bytes]) -> None:
    """Gives the command the loader of PyOpenCL's wheel or of a conda environment.

    Only that loader knows the drivers that were installed with it, as by `pyopencl[pocl]`.
    """
    spec = importlib.util.find_spec("pyopencl")
    home = os.fsencode(os.path.dirname(spec.origin or "") if spec else "")
    if loaders := home and glob.glob(glob.escape(home) + b"/.libs/libOpenCL*"):
        environment.setdefault(b"CLTICK_LOADER", loaders[0])
        # It lists the drivers in that folder, and opens them by their bare names.
        environment[b"PYOPENCL_HOME"] = home
        folders = home + b"/.libs", environment.get(b"LD_LIBRARY_PATH")
        environment[b"LD_LIBRARY_PATH"] = b":".join(filter(None, folders))
    elif os.path.isdir(f"{sys.prefix}/conda-meta"):
        if os.path.exists(loader := f"{sys.prefix}/lib/libOpenCL.so.1"):
            environment.setdefault(b"CLTICK_LOADER", os.fsencode(loader))


def main() -> None:
    """Becomes the cltick command."""
    # Python ignores these, and a profiled program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # Python may also have set LC_CTYPE, so pass on the environment that it was given.
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    environment = {name: value for name, _, value in entries if name}
    if sys.argv[1:2] in (["doctor"], ["tune"]):
        _use_own_loader(environment)
    os.execve(COMMAND, ["cltick", *sys.argv[1:]], environment)
