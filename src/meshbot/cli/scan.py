"""`meshbot scan`"""

from pathlib import Path

import click

from meshbot.cli.options import ask, open_bot, output_options, place_options, recording_options
from meshbot.cli.output import progress_bar, show_and_exit


@click.command()
@place_options
@recording_options
@output_options
def scan(namespace: str | None, cluster: str | None, snapshot: Path | None, demo: bool, **output: bool) -> None:
    """Check the whole mesh for every known fault.

    Exits 1 on a fault, or if something is broken and the cause was not found; 3 if it could not tell, or something is
    still starting; and otherwise 0.

    \b
    Example:
      meshbot scan --demo --details
    """
    bot = open_bot(snapshot, demo)
    with progress_bar("Scanning") as progress:
        report = ask(bot, lambda: bot.scan(namespace, cluster, progress=progress))
    show_and_exit(report, **output)
