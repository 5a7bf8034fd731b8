"""`maeit locate`."""

import json
import math

import click

from maeit.cli.terminal import say
from maeit.errors import InputError


def _box(text: str) -> list[float]:
    try:
        x0, y0, x1, y1 = box = [float(part) for part in text.strip("[]() ").split(",")]
    except ValueError:
        raise InputError(f"--box {text}: give four numbers, as x0,y0,x1,y1.") from None
    if not all(map(math.isfinite, box)) or x1 < x0 or y1 < y0:
        raise InputError(f"--box {text}: give the top left corner first, then the bottom right.")
    return box


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--box", "wanted", multiple=True, required=True, metavar="X0,Y0,X1,Y1", help="An element of A, in pixels."
)
@click.option("--screenshot", is_flag=True, help="A and B are screenshots, not photos of a device.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each box.")
def locate(a: str, b: str, wanted: tuple[str, ...], screenshot: bool, as_json: bool) -> None:
    """Find elements of image A in image B, as replay does."""
    import numpy as np

    from maeit.gui.matcher import Matcher
    from maeit.gui.photos import read_shot
    from maeit.parallel import in_threads
    from maeit.photo import read_photo

    asked, photos = [_box(text) for text in wanted], [read_photo(a), read_photo(b)]
    height, width = photos[0].shape[:2]
    for text, (x0, y0, x1, y1) in zip(wanted, asked, strict=True):
        if x0 >= width or y0 >= height or x1 < 0 or y1 < 0:
            raise InputError(f"--box {text} lies outside {a}, which is {width} x {height} pixels.")
    first, second = in_threads(lambda photo: read_shot(photo, screenshot), photos)
    matcher = Matcher(first.page, second.page)
    for text, box in zip(wanted, asked, strict=True):
        match = matcher.locate(first.on_page(np.array(box)))
        found, other = (b if b is None else second.in_image(b).round(1).tolist() for b in (match.box, match.runner_up))
        if as_json:
            click.echo(json.dumps({"box": found, "score": match.score, "reason": match.reason, "runner_up": other}))
        else:
            place, rival = (",".join(f"{value:.0f}" for value in b or ()) for b in (found, other))
            say(
                f"{text} -> {place} ({match.reason}; score {match.score:.2f})"
                if found
                else f"{text}: {match.reason}" + f" [{rival}]" * bool(rival)
            )
