"""Options that several commands share, and running a question against the bot that they describe."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from meshbot.api import DEMO, Meshbot
from meshbot.config.settings import load_settings

T = TypeVar("T")
CommandT = TypeVar("CommandT", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def _all(*options: Callable[[Any], Any]) -> Callable[[CommandT], CommandT]:
    def decorate(command: CommandT) -> CommandT:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


place_options = _all(
    click.option("--namespace", help="Look only in this Nomad namespace; * for all."),
    click.option("--cluster", help="A cluster from the config file."),
)
recording_options = _all(
    click.option("--snapshot", type=PATH, metavar="FILE", help="Read this snapshot instead of a cluster."),
    click.option("--demo", is_flag=True, help="Read the bundled recording of a lab instead of a cluster."),
)
output_options = _all(
    click.option("--details", is_flag=True, help="Show every finding in full."),
    click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
    click.option("--markdown", is_flag=True, help="Print the whole report as Markdown, for a ticket."),
)


def at_most_one(**flags: object) -> None:
    given = [f"--{name}" for name, value in flags.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} cannot be used together.")


def open_bot(snapshot: Path | None = None, demo: bool = False) -> Meshbot:
    at_most_one(snapshot=snapshot, demo=demo)
    return Meshbot(load_settings(), snapshot=DEMO if demo else snapshot)


def ask(bot: Meshbot, question: Callable[[], Awaitable[T]]) -> T:
    async def answer() -> T:
        async with bot:
            return await question()

    return asyncio.run(answer())
