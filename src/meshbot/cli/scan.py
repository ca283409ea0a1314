"""`meshbot scan`"""

from pathlib import Path

import click

from meshbot.cli.options import ask, open_bot, output_options, place_options, recording_options
from meshbot.cli.output import progress_bar, show_survey_and_exit


@click.command()
@place_options
@recording_options
@output_options
def scan(namespace: str | None, cluster: str | None, snapshot: Path | None, demo: bool, **output: bool) -> None:
    """Check the whole mesh for every known fault.

    Exits 0 if clean, 1 on a fault, and 3 if it found none but could not read Nomad or Consul.

    \b
    Example:
      meshbot scan --demo --details
    """
    bot = open_bot(snapshot, demo)
    with progress_bar("Scanning") as progress:
        report = ask(bot, lambda: bot.scan(namespace, cluster, progress=progress))
    show_survey_and_exit(report, **output)
