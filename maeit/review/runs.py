"""Keeps the text of a run of typing true to its taps."""

from collections.abc import Iterable, Sequence

from maeit.case import GestureStep, Step
from maeit.gui.keyboard import UNKNOWN, face, keys, spell
from maeit.review.draft import Draft
from maeit.review.records import changed


def runs_in(steps: Sequence[Step]) -> dict[int, dict[int, GestureStep]]:
    """For each `typing` number, its taps by their indices."""
    runs: dict[int, dict[int, GestureStep]] = {}
    for index, step in enumerate(steps):
        if isinstance(step, GestureStep) and step.typing is not None:
            runs.setdefault(step.typing, {})[index] = step
    return runs


def spelt(draft: Draft, taps: Iterable[GestureStep]) -> str:
    pressed = []
    for tap in taps:
        page, target = draft.page(tap.before), tap.target
        key = keys(page).get(target.element) if page and target and target.element is not None else None
        pressed += [key or face(target.text if target else None) or UNKNOWN] * (1 + (tap.gesture == "double_tap"))
    return spell(pressed)


def set_run(draft: Draft, taps: dict[int, GestureStep], number: int, text: str | None) -> None:
    for index, tap in taps.items():
        draft.steps[index] = changed(tap, typing=number, typed=(text or None) if index == min(taps) else None)


def mend_runs(draft: Draft) -> None:
    """A text that the keys spelt follows them. One that a field showed, or a person wrote, is kept."""
    earlier = runs_in(draft.base.steps)
    for number, taps in runs_in(draft.steps).items():
        old, new = [*earlier.get(number, {}).values()], [*taps.values()]
        if old and _keys(old) != _keys(new):
            text = next((tap.typed for tap in old if tap.typed), None)
            if text and (UNKNOWN in text or text == spelt(Draft(draft.base, draft.desk), old)):
                text = spelt(draft, new)
            set_run(draft, taps, number, text)


def _keys(taps: list[GestureStep]) -> list[object]:
    return [(tap.gesture, tap.target and (tap.target.box, tap.target.text)) for tap in taps]
