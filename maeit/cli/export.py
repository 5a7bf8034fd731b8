"""`maeit export`."""

from pathlib import Path

import click

from maeit.cli.terminal import say


@click.command()
@click.argument("case", type=Path)
@click.option("--to", required=True, type=click.Choice(["appium", "maestro", "airtest"]), help="The tool to write for.")
@click.option("-o", "--output", required=True, type=Path, help="The file to write; for Airtest, a folder NAME.air.")
@click.option("--app", metavar="ID_OR_URL", help="Launch this package, bundle or URL before the first step.")
@click.option("--force", is_flag=True, help="Overwrite output that was edited, or that maeit did not write.")
def export(case: Path, to: str, output: Path, app: str | None, force: bool) -> None:
    """Write a test case as a script for Appium, Maestro or Airtest."""
    from maeit.export import export_case

    notes = export_case(case, to, output, app, force)
    for line in notes.lines():
        say(line, err=True)
    missing = len(notes.gaps)
    say(f"Wrote {output}{f', without {missing} of the steps: it fails until you write them' * bool(missing)}.")
