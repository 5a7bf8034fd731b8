"""`maeit inspect`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maeit.cli.terminal import BAD_INPUT, complain, say
from maeit.errors import InputError

if TYPE_CHECKING:
    from maeit.gui.photos import Shot
    from maeit.panel.button import Button

_CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")


@click.command()
@click.argument("images", nargs=-1, required=True)
@click.option("--screenshot", is_flag=True, help="The images are screenshots, not photos of a device.")
@click.option("--panel", is_flag=True, help="The images are photos of hardware buttons.")
@click.option("--draw", type=Path, metavar="FOLDER", help="Also write each image there, with its tree drawn on it.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each image.")
@click.pass_context
def inspect(
    ctx: click.Context, images: tuple[str, ...], screenshot: bool, panel: bool, draw: Path | None, as_json: bool
) -> None:
    """Print the element tree of photos or screenshots, or the buttons of panels."""
    if screenshot and panel:
        raise click.UsageError("Give --screenshot or --panel, not both.")
    from maeit.files import os_errors
    from maeit.gui.drawing import draw_tree
    from maeit.gui.photos import read_shot
    from maeit.panel.drawing import draw_buttons
    from maeit.panel.reading import read_panel
    from maeit.parallel import in_threads
    from maeit.photo import read_photo, write_photo

    if draw:
        with os_errors("create", draw):
            draw.mkdir(parents=True, exist_ok=True)
    names = [Path(image).name for image in images]

    def read(number: int) -> "Shot | list[Button] | InputError":
        try:
            photo = read_photo(images[number])
            shot = read_panel(photo) if panel else read_shot(photo, screenshot)
            if draw:
                twin = f".{number + 1}" * (names.count(names[number]) > 1)
                drawn = (
                    draw_buttons(shot, photo) if isinstance(shot, list) else draw_tree(shot.page, photo, shot.to_image)
                )
                write_photo(draw / f"{names[number]}{twin}.tree.png", drawn)
        except InputError as error:
            return error
        return shot

    unreadable = False
    for image, shot in zip(images, in_threads(read, range(len(images))), strict=True):
        if isinstance(shot, InputError):
            complain(shot)
            unreadable = True
        elif isinstance(shot, list):
            _print_buttons(image, shot, as_json)
        elif as_json:
            click.echo(json.dumps(_described(image, shot)))
        else:
            _print(image, shot, screenshot)
    ctx.exit(BAD_INPUT if unreadable else 0)


def _described(image: str, shot: "Shot") -> dict[str, object]:
    page = shot.page
    elements = [
        {
            "kind": e.kind,
            "role": e.role,
            "box": shot.in_image(box).round(1).tolist(),
            "text": page.text(i),
            "parent": e.parent,
        }
        for i, (e, box) in enumerate(zip(page.elements, page.boxes_px, strict=True))
    ]
    corners = None if shot.corners is None else shot.corners.round(1).tolist()
    return {"image": image, "screen_corners": corners, "elements": elements}


def _print(image: str, shot: "Shot", screenshot: bool) -> None:
    if shot.corners is not None:
        named = (f"{name} ({x:.0f}, {y:.0f})" for name, (x, y) in zip(_CORNERS, shot.corners, strict=True))
        say(f"{image}: {', '.join(named)}")
    else:
        say(f"{image}:" if screenshot else f"{image}: no display found")
    page = shot.page
    for i, box in enumerate(page.boxes_px):
        indent, text = "  " * (1 + len(list(page.ancestors(i)))), page.text(i)
        place = ",".join(f"{value:.0f}" for value in shot.in_image(box))
        say(" ".join(filter(None, (f"{indent}{i}", page.name(i), text and f'"{text}"', f"[{place}]"))))


def _print_buttons(image: str, buttons: "list[Button]", as_json: bool) -> None:
    from maeit.panel.button import SURE

    if as_json:
        elements = [
            {
                "kind": "button",
                "role": button.role,
                "box": button.box.round(1).tolist(),
                "text": button.text,
                "parent": None,
                "confidence": round(button.confidence, 3),
                "press_at": None if button.press_xy is None else button.press_xy.round(1).tolist(),
            }
            for button in buttons
        ]
        click.echo(json.dumps({"image": image, "screen_corners": None, "elements": elements}))
        return
    say(f"{image}:" if buttons else f"{image}: no buttons found")
    for i, button in enumerate(buttons):
        label = f' "{button.text}"' + " (unsure)" * (button.confidence < SURE) if button.text else ""
        say(f"  {i} {button.role}{label} [{','.join(f'{value:.0f}' for value in button.box)}]")
