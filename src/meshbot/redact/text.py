"""Runs the rules over a text, and over what its escapes and its base64 hide."""

import binascii
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import Any

from meshbot.redact import code, commands, keyed, shapes, tables
from meshbot.redact.rules import SecretRule, Span, lazy
from meshbot.redact.values import REDACTED, is_place
from meshbot.regex import compiled, pattern_set

_SHORTEST_OWN_SECRET = 32
_DEEPEST_ESCAPE = 3
_ESCAPE = r"""\\[nrt"'/\\]|\\u(?:00[2-7]|25[0-7])[0-9a-fA-F]|%(?:[2357][0-9a-fA-F]|40|0[aA])|&(?:quot|#34|lt|gt);"""
_ESCAPES = lazy(_ESCAPE)
_ESCAPED = {"\\n": "\n", "\\r": " ", "\\t": "\t", "&quot;": '"', "&#34;": '"', "&lt;": "<", "&gt;": ">"}
# Only some letters can stand at each place when base64 encodes ASCII, which spares decoding every id in a log.
_BASE64_OF_TEXT = (
    r"(?-i)\b(?:[CI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589][A-Za-z0-9+/]){3}[A-Za-z0-9+/]*=*"
)
_USER_AND_PASSWORD = lazy(r"[\w.@$+-]{2,80}:(?!//)[!-~]{3,}\n?")

_own_secrets: set[str] = set()


def redact_always(secret: str) -> None:
    """meshbot's own tokens look like any allocation id, so no pattern finds one that is pasted bare."""
    if len(secret) >= _SHORTEST_OWN_SECRET:
        _own_secrets.add(secret)


def redact_text(text: str) -> str:
    for own in _own_secrets:
        text = text.replace(own, REDACTED)
    if not (spans := _secrets(text)):
        return text
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start < end > position:
            if start > position or not pieces:  # rules overlap
                pieces += (text[position:start], REDACTED)
            position = end
    return "".join(pieces) + text[position:]


def _secrets(text: str, depth: int = 0) -> list[Span]:
    raw = text.encode("ascii", "replace")  # a byte for each character, so that offsets hold for both
    spans: list[Span] = []
    for index in _rule_set().Match(raw) or ():
        if index < len(_RULES):
            for found in compiled(_RULES[index].pattern.encode(), ignore_case=True).finditer(raw):
                spans += _RULES[index].secrets(text, found)
        elif depth < _DEEPEST_ESCAPE:
            spans += _behind_escapes(text, depth + 1)
    return spans


def _behind_escapes(text: str, depth: int) -> Iterator[Span]:
    """Reads one layer of JSON's or a URL's escapes, so that no rule has to know them."""
    if not (spans := _secrets(_ESCAPES.sub(lambda escape: _unescaped(escape[0]), text), depth)):
        return
    places, shifts = [], [0]
    for escape in _ESCAPES.finditer(text):
        places.append(escape.start() - shifts[-1])
        shifts.append(shifts[-1] + len(escape[0]) - 1)
    for start, end in spans:
        yield start + shifts[bisect_left(places, start)], end + shifts[bisect_left(places, end)]


@cache
def _unescaped(escape: str) -> str:
    return _ESCAPED.get(escape) or (escape[1] if len(escape) == 2 else chr(int(escape.lstrip("\\u%"), 16)))


def _in_base64(text: str, found: Any) -> Iterator[Span]:
    encoded = found[0].rstrip(b"=")
    decoded = binascii.a2b_base64(encoded[: len(encoded) - (len(encoded) % 4 == 1)] + b"==").decode("latin-1")
    is_login = _USER_AND_PASSWORD.fullmatch(decoded) and not is_place(decoded)
    if is_login or (decoded.isascii() and _secrets(decoded, _DEEPEST_ESCAPE - 1)):
        yield found.span()


_RULES = (
    *keyed.RULES,
    *commands.RULES,
    *code.RULES,
    *tables.RULES,
    *shapes.RULES,
    SecretRule(_BASE64_OF_TEXT, _in_base64),
)


@cache
def _rule_set() -> Any:
    rules = pattern_set([*(rule.pattern.encode() for rule in _RULES), _ESCAPE.encode()], bytewise=True)
    rules.Compile()
    return rules
