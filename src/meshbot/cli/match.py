"""`meshbot match`"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from meshbot.api import Meshbot
from meshbot.errors import InputError
from meshbot.matching.matcher import Match
from meshbot.paste.paste import MAX_PASTE_BYTES
from meshbot.textfile import decode

# JSON may spell each character of a paste as six.
MAX_LINE_BYTES = 6 * MAX_PASTE_BYTES


@click.command()
@click.option("--jsonl", is_flag=True, required=True, help='Read {"text": …} on each line of standard input.')
def match(jsonl: bool) -> None:
    """Match texts to symptoms, without reading any cluster.

    Prints one line for each line read, in order. A line that cannot be used gets no matches and an "error".

    \b
    Example:
      echo '{"text": "no healthy upstream"}' | meshbot match --jsonl
    """
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    bot = Meshbot()
    for line in _lines():
        click.echo(json.dumps(_answer(bot, line)))


def _lines() -> Iterator[bytes]:
    """An overlong line is given cut short, and the rest of it is skipped."""
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(MAX_LINE_BYTES)
        yield line


def _answer(bot: Meshbot, line: bytes) -> dict[str, Any]:
    try:
        matching = bot.match(_text_in(line))
    except InputError as error:
        return {"matches": [], "suggestions": [], "error": str(error)}
    return {"matches": _scored(matching.matches), "suggestions": _scored(matching.suggestions)}


def _text_in(line: bytes) -> str:
    try:
        text = json.loads(decode(line), strict=False)["text"]
    except (ValueError, KeyError, TypeError, RecursionError):
        text = None
    if not isinstance(text, str):
        raise InputError('The line is not JSON of the form {"text": "…"}.')
    return text


def _scored(matches: tuple[Match, ...]) -> list[dict[str, Any]]:
    return [{"playbook": each.symptom.id, "score": each.score} for each in matches]
