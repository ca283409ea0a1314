"""`meshbot lint`"""

from pathlib import Path

import click

from meshbot.cli.options import PATH, ask, open_bot, output_options
from meshbot.cli.output import show_and_exit


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("-var", "--var", "variables", multiple=True, metavar="NAME=VALUE", help="Set a job's variable.")
@click.option("-var-file", "--var-file", "var_files", multiple=True, type=PATH, metavar="FILE", help="Read variables.")
@click.option("--nomad-version", metavar="VERSION", help="The version of the Nomad servers that will get the jobs.")
@output_options
def lint(
    files: tuple[Path, ...],
    variables: tuple[str, ...],
    var_files: tuple[Path, ...],
    nomad_version: str | None,
    **output: bool,
) -> None:
    """Check job files and config entries together, with no cluster.

    Exits 0 if clean, 1 on a fault, and 3 if nothing could be checked.

    \b
    Example:
      meshbot lint jobs/ consul/ -var env=prod --nomad-version 1.11.3
    """
    if not all("=" in variable for variable in variables):
        raise click.UsageError("Write each variable as -var NAME=VALUE.")
    values = dict(variable.split("=", 1) for variable in variables)
    bot = open_bot()
    report = ask(bot, lambda: bot.lint(files, variables=values, var_files=var_files, nomad_version=nomad_version))
    show_and_exit(report, **output)
