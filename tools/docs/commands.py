"""The page of commands: each one's own --help."""

import click

from meshbot.cli.main import cli


def page():
    yield "# Commands"
    yield (
        "Every command exits 2, with one message, on bad usage, input or configuration, or if its output cannot be"
        " written. It exits 130 on Ctrl-C, and 141 if the program that reads its output has gone."
    )
    yield from _sections(click.Context(cli, info_name="meshbot", terminal_width=110, **cli.context_settings))


def _sections(context):
    command = context.command
    yield f"## {context.command_path}"
    yield f"```text\n{command.get_help(context)}\n```"
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _sections(click.Context(command.get_command(context, name), context, name))
