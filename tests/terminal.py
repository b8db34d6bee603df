"""Running a command on a terminal, as a person who answers its prompts."""

import os
import select
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import CROSSWIRE, PATIENCE

needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")


def converse(vault, arguments, *answers):
    """The exit status, and all that the terminal showed."""
    ours, theirs = os.openpty()
    shown, left = b"", list(answers)
    with subprocess.Popen(
        [*CROSSWIRE, *arguments], cwd=vault.root, stdin=theirs, stdout=theirs, stderr=theirs
    ) as command:
        os.close(theirs)
        # Linux reports the end of the output as an error.
        with suppress(OSError):
            while select.select([ours], [], [], PATIENCE)[0] and (more := os.read(ours, 4096)):
                shown += more
                if shown.endswith(b": ") and left:
                    os.write(ours, f"{left.pop(0)}\n".encode())
        os.close(ours)
    assert not left, shown.decode()
    return command.returncode, shown.decode()
