"""Turns whatever someone pasted into clean text that holds no secret."""

import codecs
import re
from dataclasses import dataclass

from meshbot.errors import InputError
from meshbot.paste.cleaner import clean
from meshbot.paste.records import unwrap
from meshbot.redact import REDACTED, redact_text
from meshbot.textfile import MEGABYTE

MAX_PASTE_BYTES = 10 * MEGABYTE

_SAMPLE = 8192
# A word that starts the line after a secret starts a sentence: it is not the rest of the secret.
_NEXT_WORD = re.compile(r"(?<=\]);?\n(?:[A-Za-z][a-z]{2,15}|[Nn]o)(?=:? )")
_NOT_TEXT = re.compile("[\x00-\x06\x0e-\x1a\x1c-\x1f\ufffd\udc80-\udcff]")
_MOST_NOT_TEXT = 0.1
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


@dataclass(frozen=True)
class Paste:
    text: str
    had_secret: bool


def read_paste(raw: bytes | str) -> Paste:
    if len(raw) > MAX_PASTE_BYTES or (isinstance(raw, str) and len(raw.encode(errors="replace")) > MAX_PASTE_BYTES):
        raise InputError(
            f"The paste is larger than the limit of {MAX_PASTE_BYTES // MEGABYTE} MB. Send the lines around the error."
        )
    text = _decode(raw) if isinstance(raw, bytes) else raw
    sample = text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > _MOST_NOT_TEXT * len(sample):
        raise InputError("The paste is binary data, not text. If it is a compressed log, unpack it first.")
    text = clean(text)
    if not text:
        raise InputError("The paste is empty. Give the error message or the log lines around it.")
    redacted = redact_text(text)
    # Wrapping may have cut a secret, or the key before it, in two.
    mended = unwrap(text)
    if mended != text and _visible(without_secrets := redact_text(mended)) < _visible(_NEXT_WORD.sub("", redacted)):
        redacted = without_secrets
    return Paste(redacted, had_secret=redacted != text)


def _visible(text: str) -> int:
    return len("".join(text.replace(REDACTED, "").split()))


def _decode(raw: bytes) -> str:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if raw.startswith(marks):
            return raw.decode(encoding, errors="replace")
    # UTF-16 without a mark: every other byte of English text is zero.
    even, odd = raw[0:_SAMPLE:2], raw[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.8 * len(high) and low.count(0) < 0.1 * len(low):
            return raw.decode(encoding, errors="replace")
    text = raw.decode(errors="replace")
    if "\ufffd" in text and text.replace("\ufffd", "").isascii() and not _NOT_TEXT.search(raw.decode("latin-1")):
        return raw.decode("cp1252", errors="replace")
    return text
