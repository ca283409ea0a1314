import inspect
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference"


def prose(text):
    """On one line, with no <placeholder> that Markdown would take for HTML."""
    return re.sub(r"`[^`]*`|<", lambda found: "&lt;" if found[0] == "<" else found[0], " ".join(text.split()))


def summary(thing):
    return prose(inspect.cleandoc(thing.__doc__ or ""))


def table(heading, rows):
    lines = ([prose(str(cell)).replace("|", "\\|") for cell in row] for row in (heading, ["---"] * len(heading), *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def link(name, page=""):
    return f"[{name}]({page}#{name.lower().replace(' ', '-')})"
