"""python -m tests.lab.gameday"""

import os
from pathlib import Path

import click

from tests.lab.gameday import incidents, judging, runner
from tests.lab.harness import install
from tests.lab.harness.errors import LabError

WRITTEN = incidents.load()


@click.command()
@click.argument("names", nargs=-1, metavar="[INCIDENT]...", type=click.Choice([each.name for each in WRITTEN]))
@click.option(
    "--part", "parts", multiple=True, type=click.Choice(incidents.PARTS), help="Only those with these settings."
)
@click.option("--out", type=Path, default=".gameday", show_default=True, help="The folder for inputs and answers.")
@click.option("--delay", default=2.0, show_default=True, help="Seconds from the failure's showing to the question.")
@click.option("--snapshots", is_flag=True, help="Save a snapshot of each incident there too.")
@click.option("--replay", is_flag=True, help="Ask from the saved snapshots, with no lab.")
@click.option("--rehearse", is_flag=True, help="Stage, mend and restore, without asking meshbot.")
def main(names, parts, out, delay, snapshots, replay, rehearse):
    """Stage incidents on a real mesh, ask meshbot why, and score its answers. With no INCIDENT, play them all."""
    chosen = [
        each for each in WRITTEN if each.name in (names or [each.name]) and each.settings in (parts or [each.settings])
    ]
    if replay:
        played = runner.replay(chosen, out.absolute())
    elif reason := install.why_unavailable():
        click.echo(f"The game day cannot run: {reason}")
        raise SystemExit(os.environ.get("CI", "").lower() == "true")
    else:
        played = runner.play(chosen, out.absolute(), delay=delay, snapshots=snapshots, rehearse=rehearse)
    results = []
    for result in played:
        click.echo(judging.row(result))
        results.append(result)
    if not results:
        raise SystemExit("No incident was played.")
    if rehearse:
        raise SystemExit(any(each.score == judging.UNSTAGED or each.healed == judging.NOT_HEALED for each in results))
    click.echo(f"\n{judging.totals(results)}\nThe answers are in {out}.")
    raise SystemExit(not judging.passed(results))


if __name__ == "__main__":
    try:
        main(prog_name="python -m tests.lab.gameday")
    except LabError as error:
        raise SystemExit(str(error)) from None
