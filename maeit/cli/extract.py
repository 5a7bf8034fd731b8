"""`maeit extract`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from maeit.cli.terminal import print_table, progress_bar, say
from maeit.errors import InputError
from maeit.files import check_writable

if TYPE_CHECKING:
    from maeit.case import Case, GestureStep


@click.command()
@click.argument("video", type=Path)
@click.option("-o", "--output", type=Path, help="The case to write.  [default: VIDEO.json, beside the video]")
@click.option("--annotate", type=Path, metavar="OUT.mp4", help="Also write the video with what was found drawn on it.")
@click.option("--force", is_flag=True, help="Overwrite output that was edited, or that maeit did not write.")
def extract(video: Path, output: Path | None, annotate: Path | None, force: bool) -> None:
    """Find the gestures in a recording and write them as a test case."""
    from maeit import annotation
    from maeit.case import check_replaceable, save_case
    from maeit.pipeline import analyse

    output = output or Path(f"{video}.json")
    _check_apart({"the recording": video, "--output": output} | ({"--annotate": annotate} if annotate else {}))
    check_writable(output)
    check_replaceable(output, force)
    if annotate:
        annotation.check_replaceable(annotate, force)
    with progress_bar(f"Reading {video.name}") as progress:
        case, scene = analyse(video, progress)
    save_case(case, output, force)
    _report(case, output)
    if annotate:
        with progress_bar(f"Drawing {annotate.name}") as progress:
            annotation.annotate(video, annotate, case, scene, progress)
        say(f"Wrote {annotate}.")


def _check_apart(paths: dict[str, Path]) -> None:
    named = list(paths.items())
    for i, (name, path) in enumerate(named):
        for other_name, other in named[:i]:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                raise InputError(f"{name} and {other_name} are the same file, {path}: choose another name.")


def _report(case: "Case", output: Path) -> None:
    from maeit.case import GestureStep, SecretStep
    from maeit.case.wording import in_words

    steps, several, screens = case.steps, len(case.devices) > 1, case.screens_by_id
    rows = []
    for number, step in enumerate(steps, 1):
        if isinstance(step, GestureStep | SecretStep):
            node = screens[step.after].node if step.after else ""
            notes = (
                [_where(step), f"{step.confidence:.2f}", step.review_reason or ""]
                if isinstance(step, GestureStep)
                else [""] * 3
            )
            rows.append(
                [number, f"{step.start_s:.2f}-{step.end_s:.2f}", in_words(step), node, *[step.device] * several, *notes]
            )
    if rows:
        print_table(
            ["#", "Time (s)", "Step", "Leads to", *["Device"] * several, "Where (x, y)", "Conf.", "Review"], rows
        )
    for doubt in case.doubts:
        say(f"Look at {doubt.start_s:.2f}-{doubt.end_s:.2f} s: {doubt.reason}.")
    to_review = sum(step.needs_review for step in case.gesture_steps)
    found = f"{len(steps)} step{'s' * (len(steps) != 1)}" if steps else "no steps, as no touch was seen"
    say(f"Wrote {output}: {found}{f', {to_review} to review' * bool(to_review)}.")
    if case.partial:
        say(f"The case is partial: it ends at {case.partial.at_s:.2f} s, because {case.partial.reason}.", err=True)


def _where(step: "GestureStep") -> str:
    points = [step.centre] if step.centre else step.points + step.end_points * bool(step.direction)
    return " > ".join(f"{x:.2f}, {y:.2f}" for x, y in points)
