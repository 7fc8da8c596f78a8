"""Where cltick's library, headers and command are. Importing this does not start OpenCL."""

import os
import signal
import sys

_FOLDER = os.path.dirname(os.path.abspath(__file__))
LIBRARY = os.path.join(_FOLDER, "lib", "libcltick.so.0")
INCLUDE = os.path.join(_FOLDER, "include")
COMMAND = os.path.join(_FOLDER, "bin", "cltick")


def main() -> None:
    """Becomes the cltick command."""
    # Python ignores these, and a profiled program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # Python may also have set LC_CTYPE, so pass on the environment that it was given.
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    environment = {name: value for name, _, value in entries if name}
    os.execve(COMMAND, ["cltick", *sys.argv[1:]], environment)
