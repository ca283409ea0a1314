import gzip
import random

import pytest

from meshbot.errors import InputError
from meshbot.paste.paste import read_paste
from meshbot.textfile import decode, read_text

TEXTS = ["", "a", "title: café\n", "x: 1\n╷\n│ Error: “Zoë” 日本語 🔥\n╵\n", "\x1b[31mERROR\x1b[0m refusé\n" * 500]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "bom"])
def test_unicode_is_read_as_written(tmp_path, text, encoding, mark):
    (tmp_path / "file").write_bytes((mark + text).encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("text", ["é", "Zoë", "a\xa0b", "can’t reach “cart” — 5 €", TEXTS[-1]], ids=range(5))
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_few_accents_are_enough(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("“café” ".encode() + b"\xff" + " 日本語".encode(), "“café” ÿ 日本語"),
        ("“café” ".encode() + b"\x81" + " 日本語".encode(), "“café” \ufffd 日本語"),
        ("“café” é".encode()[:-1], "“café” Ã"),
        ("é “café”".encode()[1:], "© “café”"),
        ("“café” a".encode("utf-16")[:-1], "“café” a"),
    ],
)
def test_a_bad_byte_or_a_cut_spoils_only_its_own_character(raw, text):
    assert decode(raw) == text


@pytest.mark.parametrize("lines", [1, 10, 30, 100, 300, 1000, 10_000])
def test_a_compressed_log_is_not_taken_for_windows_text(lines):
    numbers = random.Random(lines)
    log = "".join(f"request {numbers.random()}: no healthy upstream\n" for _ in range(lines))
    with pytest.raises(InputError, match="binary"):
        read_paste(gzip.compress(log.encode(), mtime=0))
