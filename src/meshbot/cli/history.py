"""`meshbot history`: past diagnoses, and the errors that still need a playbook."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import click

from meshbot.config.settings import load_settings
from meshbot.history import diagnoses
from meshbot.history.database import database_path, opened, prune
from meshbot.history.diagnoses import Entry, Gap, stamp

SCHEMA = 1
EXCERPT = 110


@click.command()
@click.argument("words", nargs=-1)
@click.option("--gaps", is_flag=True, help='List the most common errors that matched nothing or were marked "not it".')
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="How many to list.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def history(words: tuple[str, ...], gaps: bool, limit: int, as_json: bool) -> None:
    """Search past diagnoses, latest first.

    \b
    Examples:
      meshbot history
      meshbot history flask refused
      meshbot history --gaps
    """
    if gaps and words:
        raise click.UsageError("--gaps takes no words to search for.")
    settings = load_settings()
    path = database_path(settings.environ)
    found: list[Entry] | list[Gap] = []
    if path.exists():
        with opened(path) as db:
            prune(db, settings.config.history.retention_days)
            found = diagnoses.gaps(db, limit) if gaps else diagnoses.search(db, " ".join(words).split(), limit)

    if as_json:
        click.echo(json.dumps({"schema": SCHEMA, "gaps" if gaps else "diagnoses": [_json(item) for item in found]}))
    elif found:
        click.echo("\n\n".join(_gap_text(item) if isinstance(item, Gap) else _entry_text(item) for item in found))
    elif gaps:
        click.echo('No error went unmatched or was marked "not it".')
    else:
        click.echo("No diagnosis contains those words." if words else f"No diagnoses yet in {path}.")


def _json(item: Entry | Gap) -> dict[str, Any]:
    return {
        key: datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds") if key in ("at", "last_at") else value
        for key, value in asdict(item).items()
    }


def _entry_text(entry: Entry) -> str:
    feedback = f' · marked "{entry.feedback}"' if entry.feedback else ""
    lines = [f"{stamp(entry.at)} · {entry.cluster} · {entry.outcome}{feedback}", _excerpt(entry.paste), entry.link]
    return "\n  ".join(line for line in lines if line)


def _gap_text(gap: Gap) -> str:
    counts = ((gap.unmatched, "unmatched"), (gap.not_it, 'marked "not it"'))
    reasons = ", ".join(f"{count} {reason}" for count, reason in counts if count)
    return f"{reasons} · last {stamp(gap.last_at)}\n  {_excerpt(gap.example)}"


def _excerpt(paste: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(paste.split())))
    return line if len(line) <= EXCERPT else line[: EXCERPT - 1] + "…"
