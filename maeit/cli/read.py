"""`maeit read` and `maeit check`."""

import json
import math
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maeit.cli.terminal import BAD_INPUT, FAILED, complain, say
from maeit.errors import InputError

if TYPE_CHECKING:
    from maeit.case import TextCheck
    from maeit.text.inspection import Inspection
    from maeit.text.lines import Line

_PICTURE_FORMATS = (".png", ".jpg", ".jpeg", ".webp")


@click.command()
@click.argument("images", nargs=-1, required=True)
@click.option("--crop", is_flag=True, help="Each image is one line of text.")
@click.option("--word", "lexicon", multiple=True, metavar="TEXT", help="Words to expect where the image is unclear.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each image.")
@click.pass_context
def read(ctx: click.Context, images: tuple[str, ...], crop: bool, lexicon: tuple[str, ...], as_json: bool) -> None:
    """Read the text in images, also when it is blurred, turned or embossed."""
    from maeit.geometry import rectangle, size_of
    from maeit.photo import read_photo
    from maeit.text.reader import Line, read_crop, read_image

    unreadable = False
    for image in images:
        try:
            photo = read_photo(image)
        except InputError as error:
            complain(error)
            unreadable = True
            continue
        whole = rectangle(0, 0, *size_of(photo))
        found = [Line.of(read_crop(photo, lexicon), whole)] if crop else read_image(photo, lexicon)
        lines = [line for line in found if line.text]
        if as_json:
            click.echo(json.dumps({"image": image, "lines": _described(lines)}))
            continue
        for line in lines:
            say(f"{image}: {line.text}" if len(images) > 1 else line.text)
        if not lines:
            say(f"{image}: no text found", err=True)
    ctx.exit(BAD_INPUT if unreadable else 0)


def _region(ctx: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        x0, y0, x1, y1 = map(float, text.split(","))
        if 0 <= x0 < x1 <= 1 and 0 <= y0 < y1 <= 1:
            return x0, y0, x1, y1
    except ValueError:
        pass
    raise click.BadParameter("give x0,y0,x1,y1 from 0 to 1 across the display, top left first, such as 0,0,0.5,0.2")


def _amount(ctx: click.Context, option: click.Parameter, amount: float | None) -> float | None:
    if amount is not None and not 0 <= amount < math.inf:
        raise click.BadParameter("give a number that is 0 or more")
    return amount


@click.command()
@click.argument("source", metavar="IMAGE_OR_CAMERA")
@click.option("--expect", multiple=True, metavar="TEXT", help="A text that must be shown. Can be repeated.")
@click.option("--absent", multiple=True, metavar="TEXT", help="A text that must not be shown. Can be repeated.")
@click.option("--beside", metavar="LABEL", help="Look only at the value next to this label.")
@click.option("--region", metavar="X0,Y0,X1,Y1", callback=_region, help="Look only here, 0 to 1 across the display.")
@click.option("--tolerance", type=float, callback=_amount, metavar="N", help="Numbers may be off by this much.")
@click.option("--within", type=float, callback=_amount, metavar="SECONDS", help="Keep a camera looking this long.")
@click.option("--screenshot", is_flag=True, help="Read the whole picture; do not look for a display in it.")
@click.option("--picture", default="maeit-check.png", show_default=True, metavar="FILE", help="What it saw.")
@click.option("--no-picture", is_flag=True, help="Write no picture.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON line.")
@click.pass_context
def check(
    ctx: click.Context,
    source: str,
    expect: tuple[str, ...],
    absent: tuple[str, ...],
    within: float | None,
    screenshot: bool,
    picture: str,
    no_picture: bool,
    as_json: bool,
    **limits: Any,
) -> None:
    """Pass or fail on what a display shows, in an image or to a camera (its number, or its device path)."""
    from maeit.camera import Camera
    from maeit.photo import read_photo, write_photo
    from maeit.text.drawing import draw_findings, verdict
    from maeit.text.inspection import check_photo, check_until

    checks = _checks(expect, absent, **limits)
    if not no_picture:
        _check_picture(Path(picture), source)
    with ExitStack() as stack:
        if _is_camera(source):
            camera = stack.enter_context(Camera(source))
            result = check_until(lambda: check_photo(camera.picture(), checks, screenshot=screenshot), within or 0)
        elif within:
            raise click.UsageError("--within needs a camera: an image does not change.")
        else:
            result = check_photo(read_photo(source), checks, screenshot=screenshot)
    if not no_picture:
        write_photo(picture, draw_findings(result.picture, result.lines, result.findings))
    if result.corners is None and not screenshot:
        say("No whole display stands out, so the whole picture was read.", err=True)
    if as_json:
        click.echo(json.dumps({"image": source, "picture": None if no_picture else picture, **_result(result)}))
    else:
        for finding in result.findings:
            say(verdict(finding))
        if not no_picture:
            say(f"Wrote {picture}.")
    ctx.exit(0 if result.passed else FAILED)


def _checks(
    expect: tuple[str, ...], absent: tuple[str, ...], tolerance: float | None, **where: Any
) -> "list[TextCheck]":
    """The tolerance goes to the texts that have a number, or to all if none has, which is then refused."""
    from maeit.case import TextCheck
    from maeit.text.checking import as_checks, has_number

    if not expect and not absent:
        raise click.UsageError("Say what to look for with --expect or --absent.")
    as_checks([*expect, *absent, *([] if where["beside"] is None else [where["beside"]])])
    loose = [text for text in expect + absent if has_number(text)] or expect + absent
    return as_checks(
        [
            TextCheck(text=text, absent=is_absent, tolerance=tolerance if text in loose else None, **where)
            for texts, is_absent in ((expect, None), (absent, True))
            for text in texts
        ]
    )


def _check_picture(picture: Path, source: str) -> None:
    from maeit.files import check_writable, os_errors

    if picture.suffix.lower() not in _PICTURE_FORMATS:
        raise InputError(f"Cannot write {picture}: its name must end in {', '.join(_PICTURE_FORMATS)}.")
    check_writable(picture)
    with os_errors("read", source):
        if picture.exists() and Path(source).exists() and picture.samefile(source):
            raise InputError(f"Cannot write {picture}: it is the image being checked. Name another with --picture.")


def _is_camera(source: str) -> bool:
    from maeit.files import os_errors

    with os_errors("read", source):
        return Path(source).is_char_device() or (source.isdecimal() and not Path(source).is_file())


def _described(lines: "list[Line]") -> list[dict[str, Any]]:
    return [{"text": line.text, "quad": _points(line.quad), "confidence": round(line.confidence, 3)} for line in lines]


def _result(result: "Inspection") -> dict[str, Any]:
    findings = [
        {"text": one.wanted.text, "absent": bool(one.wanted.absent)}
        | {name: getattr(one, name) for name in ("passed", "reason", "seen", "nearest")}
        for one in result.findings
    ]
    texts = [line.text for line in result.lines if line.text]
    return {"passed": result.passed, "screen_corners": _points(result.corners), "findings": findings, "texts": texts}


def _points(quad: Any) -> list[list[float]] | None:
    return None if quad is None else quad.astype(float).round(1).tolist()
