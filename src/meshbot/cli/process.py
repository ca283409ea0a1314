"""Ends the process without a traceback on Ctrl-C, or when its answer cannot be written.

Both end it on the spot. An exception could be swallowed or wrapped by whichever library it interrupts, and would wait
for threads on its way out.
"""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any, NoReturn

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 128 + signal.SIGINT
EXIT_BROKEN_PIPE = 128 + signal.SIGPIPE

_SHOW_CURSOR = "\x1b[?25h"  # The progress bar hides it.


def exit_on_interrupt() -> None:
    # A shell starts a background job with the signal ignored, and it must stay so.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: _exit(EXIT_INTERRUPTED, f"{_SHOW_CURSOR}\n" * os.isatty(2)))


def guard_output() -> None:
    sys.stdout, sys.stderr = _reopened(sys.stdout, _Answer), _reopened(sys.stderr, _Remarks)


class _Answer(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            _exit(EXIT_BROKEN_PIPE, "")
        except OSError as error:
            _exit(EXIT_BAD_INPUT, f"meshbot: standard output cannot be written: {error.strerror}.\n")


class _Remarks(io.FileIO):
    """A message that cannot be written must not change the exit code."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def _reopened(stream: Any, kind: type[io.FileIO]) -> io.TextIOWrapper:
    # A closed stream is None. Its stand-in is read-only, so that writes fail as they would have.
    raw = kind(stream.fileno() if stream else os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    # An ASCII locale must cost a symbol, not the answer.
    return io.TextIOWrapper(io.BufferedWriter(raw), stream and stream.encoding, errors="replace", line_buffering=True)


def _exit(code: int, message: str) -> NoReturn:
    if sys.__stderr__:
        with suppress(OSError):
            os.write(2, message.encode())
    os._exit(code)
