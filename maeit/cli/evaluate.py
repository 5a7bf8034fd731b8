"""`maeit evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from maeit.cli.terminal import FAILED, complain, print_table, progress_bar

_COUNTS = ("labelled", "found", "right", "missed", "spurious")


@click.command()
@click.argument("folder", type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON line.")
@click.pass_context
def evaluate(ctx: click.Context, folder: Path, as_json: bool) -> None:
    """Extract every labelled recording in a folder, and score the cases against the labels."""
    from maeit import evaluation
    from maeit.pipeline import extract

    total = len(evaluation.find_labels(folder))
    with progress_bar("Evaluating") as progress:
        done = iter(range(1, total + 1))
        report = evaluation.evaluate(folder, extract, lambda _: progress(next(done), total))
    figures = asdict(report)
    if as_json:
        click.echo(json.dumps(figures))
    else:
        rows = figures.pop("recordings")
        print_table(["Recording", *map(str.title, _COUNTS)], [[r["video"], *(r[n] for n in _COUNTS)] for r in rows])
        click.echo()
        figures |= {f"f1 of {gesture}": f1 for gesture, f1 in figures.pop("by_gesture").items()}
        print_table(["Figure", "Value"], [pair for pair in figures.items() if pair[1] is not None])
    for recording in report.failed:
        complain(recording.failure)
    ctx.exit(FAILED if report.failed else 0)
