"""The recording from which `profile` makes its reports.

The library joins one only at the first use of OpenCL. So a notebook, which nobody starts under
`cltick run`, is given a paused one at the import.
"""

import builtins
import contextlib
import os
import struct
import subprocess
import tempfile
from typing import IO

import cltick_native

# The header's start time and "starts paused" flag, from docs/recording-format.md.
_HEADER = struct.Struct("<64xQ36xI")


class Recording:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            self.start_ns, self.starts_paused = _HEADER.unpack(file.read(_HEADER.size))

    def report(self, start_ns: int, end_ns: int, *options: str) -> str:
        """What `cltick report` says of the time between two readings of the host's clock."""
        window = [f"--from={start_ns - self.start_ns}ns", f"--to={end_ns - self.start_ns}ns"]
        command = [cltick_native.COMMAND, "report", self.path, *window, *options]
        outcome = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if not outcome.stdout:
            raise RuntimeError(outcome.stderr.strip())
        return outcome.stdout


def _begin(file: IO[bytes]) -> str:
    """Makes the file a recording that has not ended, and gives a path to it."""
    with tempfile.TemporaryDirectory() as folder:
        # The shell copies its own recording, and reports take their title from its name.
        os.symlink("/bin/sh", f"{folder}/notebook")
        subprocess.run(
            [cltick_native.COMMAND, "run", "--paused", "-o", f"{folder}/begun", "--", "notebook"],
            input=b'cat "$CLTICK_RECORDING"',
            stdout=file,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.pathsep.join([folder, *os.get_exec_path()])},
            check=True,
        )
    return f"/proc/{os.getpid()}/fd/{os.dup(file.fileno())}"


def _find() -> Recording | None:
    # Without one, `profile` still has its table.
    with contextlib.suppress(OSError, subprocess.CalledProcessError, struct.error):
        if path := os.environ.get("CLTICK_RECORDING"):
            return Recording(path)
        if hasattr(builtins, "__IPYTHON__"):
            # The file has no name, so it goes with the process however that ends.
            with tempfile.TemporaryFile() as file:
                return Recording(_begin(file))
    return None


current = _find()
