"""Draws a Page in Block Kit. Untrusted text goes only into elements that Slack does not parse."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from meshbot.report.layout import Page, Row, Section

# Slack refuses messages from about 11,000 characters, by a rule that it does not publish.
BUDGET = 8000
MAX_BLOCKS = 50
MAX_TEXT = 2900
MAX_TITLE = 400
MAX_LABEL = 75

Block = dict[str, Any]
Body = dict[str, Any]

_CLI_COMMAND = re.compile(r"\bmeshbot (check|scan)\b")
_ITS_COMMENT = re.compile(r"^(meshbot \w+[^#\n]*?) +# ")  # /mesh takes none
_CLI_FLAG = re.compile(r"(?<!\S)--(service|namespace|cluster)\b(?!-)")
_REFERENCE = re.compile(r"<(?=[!@#])")


@dataclass(frozen=True)
class Drawn:
    blocks: list[Block]
    whole: bool


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plain(text: str, limit: int = MAX_TEXT) -> Block:
    return {"type": "plain_text", "text": clip(_inert(text), limit), "emoji": False}


def paragraph(text: str) -> Block:
    return {"type": "section", "text": plain(text)}


def small_print(text: str) -> Block:
    return {"type": "context", "elements": [plain(text, 2 * MAX_TITLE)]}


def small_link(text: str, url: str | None, label: str) -> Block:
    """`url` must be meshbot's own, never one from a paste."""
    link = [{"type": "mrkdwn", "text": f"<{url}|{label}>", "verbatim": True}] if url else []
    return {"type": "context", "elements": [plain(text, MAX_TITLE), *link]}


def button(label: str, action: str, value: str) -> Block:
    return {"type": "button", "text": plain(label, MAX_LABEL), "action_id": action, "value": value}


def body(summary: str, blocks: Sequence[Block]) -> Body:
    """`summary` is what a notification shows."""
    return {"text": escape(clip(summary, MAX_TITLE)), "blocks": list(blocks)}


def notice(text: str) -> Body:
    return body(text, [paragraph(text)])


def size(blocks: Sequence[Block]) -> int:
    return len(json.dumps(blocks, ensure_ascii=False))


def draw(page: Page, around: Sequence[Block] = (), budget: int = BUDGET) -> Drawn:
    """As much of the page, from the top, as fits in one message beside the blocks `around` it."""
    # Above a fault, the headline steps back so that the verdict is what one reads first.
    has_fault = any(section.status and section.status.is_fault for section in page.sections)
    blocks = [small_print(page.headline) if has_fault else paragraph(clip(page.headline, MAX_TITLE))]
    room = budget - size([*around, *blocks])
    whole = True
    for section in page.sections:
        elements: list[Block] = []
        block = {"type": "rich_text", "elements": elements}
        full = len(blocks) + len(around) >= MAX_BLOCKS
        for part, complete in _parts(section):
            if full := full or size([block, *part]) > room:
                break
            elements += part
            whole &= complete
        if elements:
            blocks.append(block)
            room -= size([block])
        if full:
            return Drawn(blocks, whole=False)
    return Drawn(blocks, whole)


def _parts(section: Section) -> Iterator[tuple[list[Block], bool]]:
    """Pieces that are drawn entirely or not at all, and whether each has all of its text."""
    if title := f"{section.mark} {section.title}".strip():
        yield [_line(_text(clip(title, MAX_TITLE), bold=True))], len(title) <= MAX_TITLE
    for row in section.rows:
        yield _row(row), max(len(row.text), len(row.code or "")) <= MAX_TEXT


def _row(row: Row) -> list[Block]:
    words = [_text(clip(row.label, MAX_LABEL) + "  ", bold=True)] if row.label else []
    words += [_text(_in_slack_words(row.text))] if row.text else []
    elements = [_line(*words)] if words else []
    if row.code and len(_inert(row.code)) <= MAX_TEXT:
        elements.append({"type": "rich_text_preformatted", "elements": [_text(row.code)]})
    elif row.code:
        # Half of a command or a config entry is worse than none.
        elements.append(_line(_text("(Too long to show here. Press Details.)")))
    return elements


def _in_slack_words(text: str) -> str:
    return _CLI_FLAG.sub(r"\1:NAME", _CLI_COMMAND.sub(r"/mesh \1", _ITS_COMMENT.sub(r"\1, ", text)))


def _line(*words: Block) -> Block:
    return {"type": "rich_text_section", "elements": list(words)}


def _text(text: str, bold: bool = False) -> Block:
    return {"type": "text", "text": clip(_inert(text), MAX_TEXT), **({"style": {"bold": True}} if bold else {})}


def _inert(text: str) -> str:
    # A second guard: with an invisible joiner in it, <!channel> is no reference even where Slack does parse.
    return _REFERENCE.sub("<\u2060", text)
