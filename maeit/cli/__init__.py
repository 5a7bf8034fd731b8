"""The `maeit` command. It parses and prints; each command imports the work only when it runs."""

import io
import sys
from typing import Any

import click

from maeit.cli.batch import batch
from maeit.cli.calibrate import calibrate
from maeit.cli.evaluate import evaluate
from maeit.cli.export import export
from maeit.cli.extract import extract
from maeit.cli.inspect import inspect
from maeit.cli.learn import render, train
from maeit.cli.locate import locate
from maeit.cli.read import check, read
from maeit.cli.replay import replay
from maeit.cli.review import review
from maeit.cli.terminal import BAD_INPUT, complain
from maeit.errors import InputError, stopped

_INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            complain(error)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt as interrupt:
            click.echo(stopped(interrupt), err=True)
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[extract, batch, review, replay, calibrate, export, inspect, locate, read, check, evaluate, render, train],
)
@click.version_option(package_name="maeit")
def main() -> None:
    """Turn a video of a hand using a touch screen into a test case."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot encode every file's name
