"""`maeit batch`."""

from collections import Counter
from pathlib import Path

import click

from maeit.cli.terminal import FAILED, complain, progress_bar, say


@click.command()
@click.argument("source", type=Path, metavar="FOLDER_OR_ARCHIVE")
@click.option("-o", "--output", required=True, type=Path, metavar="DIR", help="The folder for the cases.")
@click.option("--workers", type=click.IntRange(1, 256), help="How many videos at once.  [default: one for each core]")
@click.option("--ray", metavar="ADDRESS", help="Extract on the running Ray cluster at HOST[:PORT] or ray://HOST:PORT.")
@click.pass_context
def batch(ctx: click.Context, source: Path, output: Path, workers: int | None, ray: str | None) -> None:
    """Extract every video in a folder tree, a zip or a tar. Run it again to go on from where it stopped."""
    from maeit.batch import extract_all

    with progress_bar("Extracting") as progress:
        outcomes = extract_all(source, output, workers, progress, ray=ray)
    counts = Counter(outcome.status for outcome in outcomes)
    for outcome in outcomes:
        if outcome.status == "failed":
            complain(f"{outcome.video}: {outcome.note}")
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    say(f"{tally}; {sum(outcome.to_check > 0 for outcome in outcomes)} to review. See {output / 'index.html'}.")
    ctx.exit(FAILED if counts["failed"] else 0)
