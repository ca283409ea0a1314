"""`meshbot doctor`"""

import asyncio
import itertools
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict

import click

from meshbot.cli.output import terminal_width
from meshbot.config.settings import load_settings
from meshbot.doctor.result import Outcome, Result
from meshbot.report.text import printable, wrapped
from meshbot.report.words import counted

SCHEMA = 1

_MARKS = {Outcome.OK: "✓", Outcome.LIMITED: "!", Outcome.FAILED: "✗", Outcome.SKIPPED: "-"}
_NAME_WIDTH = 17
_INDENT = " " * (_NAME_WIDTH + 5)


@click.command()
@click.option("--cluster", help="Test only this cluster from the config file.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def doctor(cluster: str | None, as_json: bool) -> None:
    """Test the set-up: addresses, TLS, tokens, Slack scopes and the database.

    For each missing right it names the checks that need it, and the rule that grants it.
    Exits 0 when all is well, and 1 otherwise.

    \b
    Example:
      meshbot doctor --cluster prod
    """
    from meshbot.doctor.checkup import checkup  # `meshbot --help` imports this module too.

    results = asyncio.run(checkup(load_settings(), cluster))
    problems = sum(result.is_problem for result in results)
    if as_json:
        click.echo(json.dumps({"schema": SCHEMA, "ok": not problems, "results": list(map(asdict, results))}, indent=2))
    else:
        verdict = f"{counted(problems, 'problem')}." if problems else "All is well."
        click.echo(printable("\n".join((*_lines(results), verdict))))
    sys.exit(1 if problems else 0)


def _lines(results: list[Result]) -> Iterator[str]:
    width = terminal_width(least=60)
    for (area, cluster), group in itertools.groupby(results, lambda result: (result.area, result.cluster)):
        yield area.capitalize() + (f" · cluster {cluster}" if cluster else "")
        for result in group:
            name = f"  {_MARKS[result.outcome]} {result.test.ljust(_NAME_WIDTH)} "
            yield from wrapped(result.detail, name, _INDENT, width)
            for label, causes in (("Disables", result.disables), ("Weakens", result.weakens)):
                if causes:
                    yield from wrapped(f"{label}: {', '.join(causes)}", _INDENT, _INDENT, width)
            if result.rule:
                yield f"{_INDENT}Rule: {result.rule}"
        yield ""
