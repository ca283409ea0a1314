"""`meshbot status`"""

from pathlib import Path

import click

from meshbot.cli.options import ask, open_bot, output_options, place_options, recording_options
from meshbot.cli.output import show_and_exit


@click.command()
@click.argument("service", required=False)
@place_options
@recording_options
@output_options
def status(
    service: str | None, namespace: str | None, cluster: str | None, snapshot: Path | None, demo: bool, **output: bool
) -> None:
    """Show a service's state, callers, upstreams and recent changes.

    With no SERVICE it lists them all, the unwell first. Exits 0 if all are serving or not meant to run, 1 if one is
    down, degraded or missing, and 3 if one is still starting or could not be read.

    \b
    Examples:
      meshbot status --demo
      meshbot status flask --demo --markdown
    """
    bot = open_bot(snapshot, demo)
    show_and_exit(ask(bot, lambda: bot.status(service, namespace, cluster)), **output)
