"""Finds the parts of a pasted line that causes read, which a stored line must keep to be diagnosed alike."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

import re2

from meshbot.matching.exact import compiled
from meshbot.playbooks.cause import Cause

_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_LITERAL = r"""(?P<quote>['"])(?P<text>(?:\\.|(?!(?P=quote))[^\\])+)(?P=quote)"""
_PATTERN = re.compile(rf"(?:(?P<extracts>paste\.line\s*\|\s*extract)|matching)\(?\s*{_LITERAL}")
_SUBSTRING = re.compile(rf"(?<![^\s(]){_LITERAL} (?:not )?in \w")
_RUN = re.compile(r"[^\W_]+|[\W_]")


def read_by(causes: Iterable[Cause], line: str) -> set[int]:
    """The positions of the words that their patterns spell out, and of the values that they extract."""
    positions: set[int] = set()
    for pattern, extracts in {each for cause in causes for each in _probes(cause.model_dump_json(exclude={"tests"}))}:
        with suppress(re2.error):
            positions.update(_positions(pattern, extracts, line))
    return positions


def _positions(pattern: str, extracts: bool, line: str) -> Iterator[int]:
    found = compiled(f"(?-i:{pattern})" if extracts else pattern).search(line)
    if not found:
        return
    for run in _RUN.finditer(line, *found.span()):
        if not run[0].isalnum() or run[0].lower() in pattern.lower() or (extracts and run[0].isdigit()):
            yield from range(*run.span())
    if extracts:
        start, end = found.span(1 if found.re.groups else 0)
        # The mark that ended the value must end it again.
        yield from range(start, end + (not line[end : end + 1].isalnum()))


@lru_cache(maxsize=1024)
def _probes(cause: str) -> tuple[tuple[str, bool], ...]:
    if "paste.line" not in cause:
        return ()
    source = "\n".join(map(json.loads, _JSON_STRING.findall(cause)))
    patterns = ((each["text"].replace("\\\\", "\\"), bool(each["extracts"])) for each in _PATTERN.finditer(source))
    return (*patterns, *((re2.escape(each["text"]), False) for each in _SUBSTRING.finditer(source)))
