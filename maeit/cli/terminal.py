"""Results go to stdout; progress and complaints go to stderr. Names and messages are printed as plain text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

FAILED, BAD_INPUT, REHEARSED = 1, 2, 3


def printable(text: object) -> str:
    """A file's name can hold terminal codes and bytes that are no text."""
    return "".join(character if character.isprintable() else "?" for character in str(text))


def say(message: object, err: bool = False) -> None:
    click.echo(printable(message), err=err)


def complain(error: object) -> None:
    for line in f"Error: {error}".splitlines():
        say(line, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float | None], None]]:
    """Yields a function to call with the amount done and the total."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 1000  # one line a row, for grep
    console.print(table)
