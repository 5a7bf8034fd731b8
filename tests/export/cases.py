"""Cases written by hand, and the command that exports them."""

import json
import runpy

from click.testing import CliRunner

from maeit.cli import main

AWKWARD = 'a\'b"c\\ ${1+1} \\${x} $5 {2} (.*)[?]^ # : é漢😀 """ \u2028\x85 %s'


def gesture(name, starts, ends=None, text=None, kind="button", shows=(), **more):
    places = {"points": starts, "frame_points": starts, "end_points": ends or starts}
    target = {"text": text, "kind": kind} if text else None
    expect = {"texts": list(shows)}
    return {"gesture": name, "start_s": 0, "end_s": 0.3, **places, "target": target, "expect": expect, **more}


def tap(x=0.5, y=0.5, **more):
    return gesture("tap", [[x, y]], **more)


def swipe(direction, start, end, **more):
    name = "swipe_vertical" if direction in ("up", "down") else "swipe_horizontal"
    return gesture(name, [start], [end], direction=direction, **more)


def action(name, /, **fields):
    return {"action": name, **fields}


def write_case(folder, steps, devices=("phone",), **more):
    corners = {"screen_corners": [[0, 0], [1, 0], [1, 2], [0, 2]], "screen_corners_at_s": 0, "aspect": 0.5}
    case = {"format_version": 1, "source": {"video": "a.mp4", "frame_size": [9, 9], "duration_s": 1}, "steps": steps}
    case["devices"] = [{"name": name, **corners} for name in devices]
    (folder / "case.json").write_text(json.dumps(case | more))
    return folder / "case.json"


def export(case, to, output, *options):
    return CliRunner().invoke(main, ["export", str(case), "--to", to, "-o", str(output), *options])


def exported(folder, to, steps, *options, **more):
    """The script's path, and what the command said on stderr."""
    output = folder / {"appium": "test_case.py", "maestro": "case.yaml", "airtest": "case.air"}[to]
    result = export(write_case(folder, steps, **more), to, output, *options)
    assert result.exit_code == 0, result.output
    return output / "case.py" if to == "airtest" else output, result.stderr


def load(script):
    assert "maeit." not in script.read_text("utf-8")
    return runpy.run_path(str(script), run_name="exported")
