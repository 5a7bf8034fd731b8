"""The two formats that are Python: an Appium pytest file and an Airtest script."""

import ast
import hashlib
import io
import re
import sys
import textwrap
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.case import Case, CheckStep, GestureStep, KeyStep, WaitStep
from maeit.drivers.android import ANDROID_KEYS
from maeit.export.plan import Aim, Item, Notes, Script, Text, Value, comment, notes_on

_SHARED = ("drivers/android.py", "export/runtime/texts.py", "export/runtime/app.py")
_APPIUM_HELP = """\
Needs: pip install pytest Appium-Python-Client
Run:   APPIUM_URL=http://127.0.0.1:4723 APPIUM_CAPABILITIES=capabilities.json pytest THIS_FILE
With no capabilities, APPIUM_URL is a chromedriver, and the test runs in a phone-sized headless browser."""
_AIRTEST_HELP = """\
Needs: pip install airtest pocoui
Run:   airtest run THIS_FOLDER --device Android:///"""


def appium(case: Case, items: list[Item], name: str) -> Script:
    notes = notes_on(case, items)
    body = list(_body(case, items, notes, None))
    needs = (
        f"@pytest.fixture(autouse=True)\ndef environment():\n    for name in {notes.variables!r}:\n        env(name)"
    )
    test = f"def test_{re.sub(r'[^A-Za-z0-9]+', '_', name).strip('_').removeprefix('test_') or 'case'}(app):"
    modules = (*_SHARED, "drivers/w3c.py", "drivers/chromium.py", "export/runtime/on_appium.py")
    return Script(_assemble(_APPIUM_HELP, notes, [test, *body], modules, needs * bool(notes.variables)), notes)


def airtest(case: Case, items: list[Item], name: str) -> Script:
    notes = notes_on(case, items)
    pictures: dict[str, bytes] = {}
    body = list(_body(case, items, notes, pictures))
    start = [*(f"env({variable!r})" for variable in notes.variables), "api.auto_setup(__file__)", "steps(AirtestApp())"]
    modules = (*_SHARED, "export/runtime/on_airtest.py")
    return Script(
        _assemble(_AIRTEST_HELP, notes, ["def steps(app):", *body], modules, "\n".join(start)), notes, pictures
    )


def _body(case: Case, items: list[Item], notes: Notes, pictures: dict[str, bytes] | None) -> Iterator[str]:
    for item in items:
        if gap := item.gap or _gap(item):
            notes.gaps.append(f"{item.label}: {gap}")
        yield from (f"    {comment(f'Review: {reason}')}" for reason in dict.fromkeys(item.reviews))
        yield f"    with app.step({item.title!r}):"
        for call in [f"app.cannot({gap!r})"] if gap else _calls(case, item, pictures):
            yield textwrap.indent(call, " " * 8)


def _gap(item: Item) -> str | None:
    if isinstance(item.step, KeyStep) and item.step.key.lower() not in ANDROID_KEYS:
        return f"{item.step.key} is none of the keys {', '.join(ANDROID_KEYS)}"
    return None


def _calls(case: Case, item: Item, pictures: dict[str, bytes] | None) -> Iterator[str]:
    step = item.step
    if item.typed:
        yield f"app.type({_text(item.typed)})"
    elif item.app:
        yield f"app.launch({_text(item.app)})"
    elif isinstance(step, WaitStep):
        yield f"app.wait({step.wait_s!r})"
    elif isinstance(step, KeyStep):
        yield f"app.key({step.key.lower()!r})"
    elif isinstance(step, GestureStep) and item.touch and item.aim:
        paths = [stroke.path for stroke in item.touch.strokes]
        if step.fingers == 2:
            centre = _numbers((paths[0][0, 1:] + paths[1][0, 1:]) / 2)
            yield f"app.two_fingers({centre}, aspect={item.aspect:.4g}, path={_path(paths[0])})"
        elif step.direction:
            yield f"app.swipe({_path(paths[0])}{f', at={_place(item.aim)}' if item.aim.text else ''})"
        else:
            place = _place(item.aim)
            if pictures is not None and not item.aim.text and step.target and step.target.picture and step.target.box:
                offset = _numbers(item.aim.point - boxes.centre(step.target.box))
                name = _add_picture(case, step.target.picture, pictures)
                place = f"app.find_picture({name!r}, near={place}, offset={offset})"
            yield f"app.press({place}, {', '.join(_numbers(path[[0, -1], 0]) for path in paths)})"
    for check in item.checks:
        options = check.source.model_dump(include={"absent", "region", "tolerance"})
        options["within_s"] = step.within_s if isinstance(step, CheckStep) else None
        more = [f"{name}={value!r}" for name, value in options.items() if value is not None]
        more += [f"beside={_text(check.beside)}"] if check.beside else []
        yield f"app.expect({', '.join([_text(check.text), *more])})"
    if item.changes:
        yield "app.expect_change()"


def _place(aim: Aim) -> str:
    if not aim.text:
        return _numbers(aim.point)
    row = "" if aim.row is None else f", row={round(aim.row, 4)}"
    return f"app.find({aim.text!r}, near={_numbers(aim.point)}{row}{f', scroll={aim.scroll!r}' * bool(aim.scroll)})"


def _text(text: Text) -> str:
    return " + ".join(f"env({part.name!r})" if isinstance(part, Value) else repr(part) for part in text)


def _numbers(values: ArrayLike) -> str:
    return f"({', '.join(f'{value + 0:g}' for value in np.asarray(values, float).round(4))})"


def _path(rows: ArrayLike) -> str:
    cells = [f"{_numbers(row)}," for row in np.asarray(rows)]
    return "[\n" + "".join(f"    {' '.join(cells[i : i + 4])}\n" for i in range(0, len(cells), 4)) + "]"


def _add_picture(case: Case, name: str, pictures: dict[str, bytes]) -> str:
    buffer = io.BytesIO()
    PIL.Image.fromarray(case.pictures.rgba(name)).convert("RGB").save(buffer, "PNG")
    name = f"{hashlib.sha256(buffer.getvalue()).hexdigest()[:16]}.png"
    pictures[name] = buffer.getvalue()
    return name


def _assemble(usage: str, notes: Notes, steps: list[str], modules: tuple[str, ...], ending: str) -> str:
    """One file that needs no maeit: the steps first, and then a copy of the modules that carry them out."""
    imported: set[tuple[str, str]] = {("__future__", "annotations")}
    helpers = []
    for module in modules:
        source = files("maeit").joinpath(module).read_text("utf-8")
        imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        imported |= {(getattr(node, "module", ""), alias.name) for node in imports for alias in node.names}
        helpers.append("\n".join(source.splitlines()[imports[-1].end_lineno :]).strip())
    head = "\n".join(map(comment, [*usage.splitlines(), *notes.lines()]))
    helpers[0] = "# What follows is the same in every exported script.\n\n" + helpers[0]
    return "\n\n\n".join(filter(None, [f"{head}\n\n{_imports(imported)}", "\n".join(steps), *helpers, ending])) + "\n"


def _imports(imported: set[tuple[str, str]]) -> str:
    """Each is a module (empty for a plain `import`) and a name."""

    def section(module: str, name: str) -> int:
        return 0 if module == "__future__" else 1 if (module or name).split(".")[0] in sys.stdlib_module_names else 2

    sections: list[list[str]] = [[], [], []]
    for module, pairs in groupby(sorted(imported), key=lambda pair: pair[0]):
        names = [name for _, name in pairs]
        if not module:
            for name in names:
                sections[section(module, name)].append(f"import {name}")
        elif not module.startswith("maeit"):
            sections[section(module, "")].append(f"from {module} import {', '.join(names)}")
    return "\n\n".join("\n".join(lines) for lines in sections)
