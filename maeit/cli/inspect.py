"""`maeit inspect`."""

import json

import click

from maeit.cli.terminal import BAD_INPUT, complain, say
from maeit.errors import InputError

_CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")


@click.command()
@click.argument("images", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each image.")
@click.pass_context
def inspect(ctx: click.Context, images: tuple[str, ...], as_json: bool) -> None:
    """Find the corners of the display in photos."""
    from maeit.photo import read_photo
    from maeit.scene.display import find_display

    unreadable = False
    for image in images:
        try:
            quad = find_display(read_photo(image))
        except InputError as error:
            complain(error)
            unreadable = True
            continue
        corners = None if quad is None else quad.round(1).tolist()
        if as_json:
            click.echo(json.dumps({"image": image, "screen_corners": corners, "elements": []}))
        elif corners:
            say(
                f"{image}: "
                + ", ".join(f"{name} ({x:.0f}, {y:.0f})" for name, (x, y) in zip(_CORNERS, corners, strict=True))
            )
        else:
            say(f"{image}: no display found")
    ctx.exit(BAD_INPUT if unreadable else 0)
