import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meshbot.errors import InputError
from meshbot.paste.paste import MAX_PASTE_BYTES, Paste, read_paste
from tests.paste.forms import FORMS

ERROR = 'Get "http://cart.service.consul/?a=1&b=2": can\'t reach <cart> at cart.virtual.consul'
LOSSLESS = ["curly quotes", "colours", "crlf", "no-break spaces", "bom", "utf-16", "utf-16 without a mark", "slack"]


@pytest.mark.parametrize("form", [*LOSSLESS, "journald", "compose", "docker json"])
def test_gives_back_what_the_program_wrote(form):
    text = f"{ERROR}\nsecond line"
    assert read_paste(FORMS[form](text)) == Paste(text, had_secret=False)


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("╷\n│ Error: refused\n│ by Consul\n╵", "Error: refused\nby Consul"),
        ("&gt; quoted\n&gt; in Slack", "quoted\nin Slack"),
        ("2026-03-02T10:00:01.5Z stderr F refused", "refused"),
        (r"error=\"a\u003eb\"\nnext", 'error="a>b"\nnext'),
        (r"open C:\nomad\tmp\run.sock failed", r"open C:\nomad\tmp\run.sock failed"),
        ("a\ud800b\u202ec\x1b]0;title\x07d and more text", "abcd and more text"),
        ("caf\xe9 \x93closed\x94".encode("latin-1"), 'café "closed"'),
        ("naïve 日本語".encode(), "naïve 日本語"),
    ],
)
def test_cleans(raw, text):
    assert read_paste(raw).text == text


def test_a_json_dump_stays_json_and_loses_its_secrets():
    dump = {"note": 'a "quoted"\nline', "metadata": [{"key": "x-consul-token", "value": "s3cr3t"}]}
    paste = read_paste(json.dumps(dump, indent=1))
    assert json.loads(paste.text) == {**dump, "metadata": [{"key": "x-consul-token", "value": "[redacted]"}]}
    assert paste.had_secret


def test_a_secret_that_was_already_removed_is_no_secret():
    assert not read_paste("token=[redacted] password=*****").had_secret


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        ("", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        ("``` ```", "empty"),
        (gzip.compress(ERROR.encode(), mtime=0), "binary"),
        (b"\x7fELF\x02\x01\x01" + bytes(200), "binary"),
        (bytes(range(256)), "binary"),
        pytest.param(b"a" * (MAX_PASTE_BYTES + 1), "10 MB", id="too many bytes"),
        pytest.param("é" * (MAX_PASTE_BYTES // 2 + 1), "10 MB", id="too many bytes once encoded"),
    ],
)
def test_refuses_with_the_reason(raw, reason):
    with pytest.raises(InputError, match=reason):
        read_paste(raw)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.binary() | st.text(st.characters()) | st.text('\\u01bd8[m;\x1b\n<>|&"{}`a '))
def test_any_input_is_refused_or_becomes_printable_text(raw):
    try:
        text = read_paste(raw).text
    except InputError:
        return
    assert text.encode().strip()
    assert not any(character < " " and character not in "\n\t" for character in text)
