"""`meshbot check`"""

from pathlib import Path

import click

from meshbot.cli.options import ask, open_bot, output_options, place_options, recording_options
from meshbot.cli.output import show_survey_and_exit


@click.command()
@click.argument("service")
@place_options
@recording_options
@output_options
def check(
    service: str, namespace: str | None, cluster: str | None, snapshot: Path | None, demo: bool, **output: bool
) -> None:
    """Check one service and its path for every known fault.

    Exits 0 if clean, 1 on a fault, and 3 if it found none but could not read Nomad or Consul.

    \b
    Example:
      meshbot check flask --demo
    """
    bot = open_bot(snapshot, demo)
    report = ask(bot, lambda: bot.check(service, namespace, cluster))
    show_survey_and_exit(report, **output)
