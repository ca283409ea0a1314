"""Reads the text files that people hand to meshbot, however their editor saved them."""

import codecs
import json
from pathlib import Path
from typing import Any

from meshbot.errors import FileError

MEGABYTE = 1024 * 1024


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("meshbot.windows-1252", _as_windows_1252)


def decode(raw: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, without its BOM. A byte that does not fit is read as Windows-1252."""
    # Not charset-normalizer or chardet: one bad byte makes them misread a whole UTF-8 text, and they slow start-up.
    return raw.decode(json.detect_encoding(raw), "meshbot.windows-1252")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise FileError(path, None, f"cannot be read: {error.strerror}") from error
    if len(raw) > limit:
        raise FileError(path, None, f"is larger than the limit of {limit / MEGABYTE:g} MB")
    return raw


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """The file's text with no BOM and with `\\n` line ends."""
    return decode(read_bytes(path, limit)).replace("\r\n", "\n").replace("\r", "\n")
