"""`maeit render` and `maeit train`."""

import logging
import math
from pathlib import Path

import click

from maeit.cli.terminal import progress_bar, say
from maeit.errors import InputError

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SIDE = click.IntRange(128, 3840)


@click.command()
@click.argument("folder", type=Path)
@click.option("--count", default=4, type=click.IntRange(1, 100_000), show_default=True, help="How many recordings.")
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True, help="The first recording's seed.")
@click.option(
    "--seconds", default=12.0, type=click.FloatRange(2, 600), show_default=True, help="About how long each is."
)
@click.option("--size", default=(960, 720), type=(_SIDE, _SIDE), show_default=True, help="Width and height in pixels.")
@click.option("--screens", type=_FOLDER, help="A folder of screenshots to show.  [default: 24 bundled screens]")
@click.option("--backgrounds", type=_FOLDER, help="A folder of photos to lay the devices on.")
def render(
    folder: Path,
    count: int,
    seed: int,
    seconds: float,
    size: tuple[int, int],
    screens: Path | None,
    backgrounds: Path | None,
) -> None:
    """Render labelled recordings of a 3D hand working a device. Those already in FOLDER are kept."""
    from maeit.studio.assets import BUNDLED_SCREENS, Assets
    from maeit.studio.recording import render_set

    assets = Assets(screens or BUNDLED_SCREENS, backgrounds)
    with progress_bar("Rendering") as progress:
        for done, _ in enumerate(render_set(folder, range(seed, seed + count), assets, size, seconds), 1):
            progress(done, count)
    say(f"{folder} holds the {count} recording{'s' * (count != 1)}, each with its label file.")


@click.command()
@click.option("-o", "--output", required=True, type=Path, help="The folder for the new weights.")
@click.option("--data", type=_FOLDER, help="The real training data that datasets/README.md lists.")
@click.option("--recordings", multiple=True, type=_FOLDER, help="A folder of your own labelled recordings to add.")
@click.option("--gestures-only", is_flag=True, help="Train only the gesture networks; keep the installed others.")
@click.option("--cache", default=".cache/training", type=Path, show_default=True, help="Renders and checkpoints.")
@click.option(
    "--effort", default=1.0, type=click.FloatRange(0, 100, min_open=True), help="Scales the data and the steps."
)
@click.option("--clip-width", default=8, type=click.IntRange(4, 64), help="Of the 3D ResNet-152; the paper's is 64.")
@click.option("--minutes", default=math.inf, type=click.FloatRange(0.1), help="The most that one stage may train.")
def train(
    output: Path,
    data: Path | None,
    recordings: tuple[Path, ...],
    gestures_only: bool,
    cache: Path,
    effort: float,
    clip_width: int,
    minutes: float,
) -> None:
    """Train the networks from seeds. Run it again to go on from where it stopped."""
    try:
        from maeit.training.recipe import Recipe
    except ModuleNotFoundError as error:
        raise InputError(f'Training needs {error.name}: in a checkout, run pip install ".[train]".') from error

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("maeit").setLevel(logging.INFO)
    Recipe(cache, data, recordings, effort, clip_width, minutes).make(output, gestures_only)
    say(f"Wrote {output}. To use these weights, set MAEIT_WEIGHTS to that folder.")
