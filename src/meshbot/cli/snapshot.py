"""`meshbot snapshot`"""

import signal
from pathlib import Path
from types import FrameType

import click

from meshbot.cli.options import PATH, ask, open_bot, place_options
from meshbot.cli.output import progress_bar
from meshbot.report.text import printable
from meshbot.report.words import counted
from meshbot.sources.snapshot import discard_partial


@click.command()
@click.argument("file", type=PATH)
@place_options
def snapshot(file: Path, namespace: str | None, cluster: str | None) -> None:
    """Record the mesh in one redacted file, to diagnose later or elsewhere.

    \b
    Example:
      meshbot snapshot prod.json && meshbot scan --snapshot prod.json
    """
    bot = open_bot()
    _tidy_on_interrupt(file)
    with progress_bar("Recording") as progress:
        report = ask(bot, lambda: bot.snapshot(file, namespace, cluster, progress=progress))
    recorded = f"Recorded {counted(report.coverage.total, 'service')} of cluster {report.cluster} in {file}."
    click.echo(printable("\n".join((recorded, *report.notes))))


def _tidy_on_interrupt(file: Path) -> None:
    """Ctrl-C ends the process on the spot, so no `with` block gets to tidy up."""
    end = signal.getsignal(signal.SIGINT)
    if not callable(end):
        return

    def tidy_and_end(number: int, frame: FrameType | None) -> None:
        discard_partial(file)
        end(number, frame)

    signal.signal(signal.SIGINT, tidy_and_end)
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGINT, end))
