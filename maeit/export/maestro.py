"""A Maestro flow. Maestro reads selectors as regular expressions, and runs ${...} in any string as JavaScript."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from maeit.case import Case, CheckStep, GestureStep, KeyStep, WaitStep
from maeit.export.plan import Aim, Check, Item, Script, Text, Value, comment, notes_on
from maeit.export.runtime.texts import bounds_of
from maeit.replay.driver import Touch
from maeit.replay.strokes import DOUBLE_TAP_GAP_S, LONG_PRESS_S

PREFIX = "MAESTRO_"  # Maestro passes on the environment's variables that start so
_KEYS = {"back": "Back", "home": "Home", "enter": "Enter"}
_TYPED_KEYS = {"\n": "Enter", "\t": "Tab"}
_HOLD_S = 3.0  # Maestro's long press
_SPECIAL = r"[.*+?^\x24\x7b\x7d()|\[\]\\]"  # in a regular expression; written without the signs of ${...}

Command = dict[str, Any]


def maestro(case: Case, items: list[Item], name: str) -> Script:
    notes = notes_on(case, items, PREFIX)
    app = next((item.app for item in items if item.app and "://" not in str(item.app)), None)
    url = next((item.app for item in items if item.app), None)
    if not url:
        app = (Value("APP_ID"),)
        notes.variables.append(f"{PREFIX}APP_ID")
    lines = []
    for variable in notes.variables:
        condition = f"${{typeof {variable} !== 'undefined' && {variable} !== ''}}"
        lines.append(_yaml({"assertTrue": {"condition": condition, "label": f"{variable} is set"}}))
    for item in items:
        lines += [comment(item.title), *(comment(f"Review: {reason}") for reason in dict.fromkeys(item.reviews))]
        if gap := item.gap or _gap(item):
            notes.gaps.append(f"{item.label}: {gap}")
            label = f"{item.label} was not exported, because {gap}".replace("${", "$ {")
            lines.append(_yaml({"assertTrue": {"condition": "${false}", "label": label}}))
        else:
            notes.remarks += [f"{item.label}: {remark}" for remark in _remarks(item)]
            lines += map(_yaml, _commands(item))
    head = [*map(comment, ["Run: maestro test THIS_FILE", *notes.lines()])]
    head += [f"{'appId' if app else 'url'}: {_scalar(_text(app or url or ()))}", f"name: {_scalar(_text((name,)))}"]
    return Script("\n".join([*head, "---", *lines, ""]), notes)


def _gap(item: Item) -> str | None:
    step = item.step
    if isinstance(step, KeyStep) and step.key.lower() not in _KEYS:
        return f"{step.key} is none of the keys {', '.join(_KEYS)}"
    if isinstance(step, GestureStep) and item.touch:
        path = item.touch.strokes[0].path
        if step.fingers == 2:
            return f"Maestro has no {step.gesture} gesture"
        if step.direction and path[1, 0] >= LONG_PRESS_S and (path[0, 1:] == path[1, 1:]).all():
            return "Maestro cannot hold before it drags"
        if not step.direction and path[-1, 0] > _HOLD_S:
            return f"Maestro cannot hold for more than {_HOLD_S:g} s"
    for check in item.checks:
        for option in ("beside", "region", "tolerance"):
            if getattr(check.source, option):
                return f"Maestro cannot check a text with `{option}`"
    return None


def _remarks(item: Item) -> Iterator[str]:
    if item.changes and not item.checks:
        yield "Maestro cannot check that the display changes"
    if item.typed and not all(part.isascii() for part in item.typed if isinstance(part, str)):
        yield "on Android, Maestro may refuse to type characters beyond ASCII"


def _commands(item: Item) -> Iterator[Command]:
    step = item.step
    if item.typed:
        yield from _typing(item.typed)
    elif item.app:
        yield {"openLink": _text(item.app)} if "://" in str(item.app) else {"launchApp": {"appId": _text(item.app)}}
    elif isinstance(step, WaitStep):  # Maestro has no pause, but can wait for something that never comes
        never = {"visible": "(?!)", "timeout": round(1000 * step.wait_s), "optional": True, "label": "Wait"}
        yield {"extendedWaitUntil": never}
    elif isinstance(step, KeyStep):
        yield {"pressKey": _KEYS[step.key.lower()]}
    elif isinstance(step, GestureStep) and item.aim and item.touch:
        yield from _gesture(step, item.aim, item.touch)
    for check in item.checks:
        yield _check(check, step.within_s if isinstance(step, CheckStep) else None)


def _gesture(step: GestureStep, aim: Aim, touch: Touch) -> Iterator[Command]:
    place: Command = {"point": _percent(aim.point)}
    if aim.text:
        selector = {"text": "|".join(_pattern((one,)) for one in dict.fromkeys([aim.text, aim.text.split("\n")[0]]))}
        if aim.scroll:
            yield {"scrollUntilVisible": {"element": selector, "direction": "DOWN" if aim.scroll == "up" else "UP"}}
        if aim.row is None and not aim.repeated:
            place = selector
        else:
            yield {"assertVisible": selector}
    if step.direction:
        path = touch.strokes[0].path
        ends = {"start": _percent(path[0, 1:]), "end": _percent(path[-1, 1:])}
        yield {"swipe": ends | {"duration": round(1000 * path[-1, 0])}}
    elif step.gesture == "double_tap":
        yield {"doubleTapOn": place | {"delay": round(1000 * DOUBLE_TAP_GAP_S), "retryTapIfNoChange": False}}
    else:
        yield {"tapOn" if step.gesture == "tap" else "longPressOn": place | {"retryTapIfNoChange": False}}


def _typing(text: Text) -> Iterator[Command]:
    for part in text:
        if isinstance(part, Value):  # the label is shown in place of the value
            yield {"inputText": {"text": _text((part,)), "label": f"Type {PREFIX}{part.name}"}}
            continue
        # Even after the JavaScript has run, Maestro takes the backslash out of \${.
        for run in filter(None, re.split(r"([\n\t])|(?<=\\)(?=\$)", part.replace("\r\n", "\n"))):
            yield {"pressKey": _TYPED_KEYS[run]} if run in _TYPED_KEYS else {"inputText": _text((run,))}


def _check(check: Check, within_s: float | None) -> Command:
    first, last = (part.strip() or "a" if isinstance(part, str) else "a" for part in (check.text[0], check.text[-1]))
    before, after = bounds_of(first[0], last[-1])
    selector = {"text": _pattern(check.text, f".*{before}", f"{after}.*")}
    if within_s is None:
        return {"assertNotVisible" if check.source.absent else "assertVisible": selector}
    state = "notVisible" if check.source.absent else "visible"
    return {"extendedWaitUntil": {state: selector, "timeout": round(1000 * within_s)}}


def _percent(point: ArrayLike) -> str:
    return ",".join(f"{value}%" for value in (100 * np.asarray(point)).round().clip(0, 99).astype(int))


def _pattern(text: Text, before: str = "", after: str = "") -> str:
    """A regular expression for just this text."""
    parts = [
        part if isinstance(part, Value) else re.sub(r"\s+", r"\\s+", re.sub(_SPECIAL, r"\\\g<0>", part))
        for part in text
    ]
    return _text((before, *parts, after), rf".replace(/{_SPECIAL}/g, '\\\u0024&')")


def _text(text: Text, on_values: str = "") -> str:
    """As it is if Maestro would leave it alone, and otherwise as one JavaScript expression."""
    literal = "".join(part for part in text if isinstance(part, str))
    if "${" not in literal and all(isinstance(part, str) for part in text):
        return literal
    terms = [
        PREFIX + part.name + on_values
        if isinstance(part, Value)
        else re.sub(r"[${}]", lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(part))
        for part in text
        if part
    ]
    return "${" + " + ".join(terms) + "}"


def _yaml(command: Command) -> str:
    def lines(value: Command, indent: str) -> Iterator[str]:
        for key, item in value.items():
            yield f"{indent}{key}:" + ("" if isinstance(item, dict) else f" {_scalar(item)}")
            yield from lines(item, indent + "  ") if isinstance(item, dict) else ()

    return "- " + "\n".join(lines(command, "  "))[2:]


def _scalar(value: object) -> str:
    """Every string is quoted, so that no reader of YAML takes one for a number or a truth value."""
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(value, ensure_ascii=False))
