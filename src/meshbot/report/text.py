"""Draws a Page as plain text. No control character survives, so pasted text cannot steer a terminal."""

import textwrap
from collections.abc import Callable, Iterator

from meshbot.report.layout import Page, Row, Section

LABEL_WIDTH = 8

Style = Callable[[str, Section | None], str]


def printable(text: str) -> str:
    """Keeps line breaks and tabs."""
    return "".join(char if char.isprintable() or char in "\n\t" else " " for char in text.replace("\r\n", "\n"))


def as_text(page: Page, width: int = 110, style: Style = lambda text, section: text) -> str:
    """`style` may colour the headline (with no section) and each section's title."""
    blocks = [style("\n".join(wrapped(page.headline, "", "", width)), None)]
    for section in page.sections:
        title = wrapped(f"{section.mark} {section.title}".strip(), "", "  ", width)
        blocks.append("\n".join([style("\n".join(title), section), *_rows(section.rows, width)]))
    return "\n\n".join(blocks) + "\n"


def _rows(rows: tuple[Row, ...], width: int) -> Iterator[str]:
    under_label = False
    for row in rows:
        under_label = under_label or bool(row.label)
        indent = " " * (2 + LABEL_WIDTH * under_label)
        first = f"  {row.label}".ljust(len(indent))
        if row.text:
            yield from wrapped(row.text, first, indent, width)
        # Code is never wrapped, and a here-document or a diff is never indented, so that they can be pasted.
        lines = printable(row.code or "").splitlines()
        if any("<<'" in line or line.startswith("@@ ") for line in lines):
            yield from [*([] if row.text else [first.rstrip()]), *lines]
        elif row.text:
            yield from (f"{indent}  {line}" for line in lines)
        else:
            yield from ((indent if position else first) + line for position, line in enumerate(lines))


def wrapped(text: str, first: str, rest: str, width: int) -> list[str]:
    return textwrap.wrap(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
