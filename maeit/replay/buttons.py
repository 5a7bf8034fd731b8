"""Presses a hardware button that a step names."""

from difflib import SequenceMatcher

from maeit.arrays import Array
from maeit.case import ButtonStep
from maeit.panel.button import SURE, Button
from maeit.panel.drawing import draw_buttons
from maeit.panel.names import meanings, plain
from maeit.panel.reading import read_panel
from maeit.replay.driver import Driver
from maeit.replay.results import Mismatch

PRESS_S = 0.2  # keys are debounced for up to 50 ms, and repeat or count as held from about 500
_RIVAL = 0.3  # another button that is this likely to have the label makes the choice a guess
_NEAREST = 8  # labels named in a refusal


def press_button(step: ButtonStep, driver: Driver) -> None:
    buttons = read_panel(photo := driver.look_at_panel())
    try:
        place = where_to_press(step.button, buttons)
    except Mismatch as mismatch:
        mismatch.picture = draw_buttons(buttons, photo)
        raise
    driver.press_button(place, step.press_s or PRESS_S)


def where_to_press(name: str, buttons: list[Button]) -> Array:
    """Raises `Mismatch` unless exactly one button surely has this label."""
    for labels in meanings(name):
        chosen = [button for button in buttons if button.text and plain(button.text) in labels]
        rivals = [button for button in buttons if button not in chosen and _chance(button, labels) > _RIVAL]
        if len(chosen) > 1:
            trouble = f'{len(chosen)} buttons are labelled "{name}"'
        elif rivals or (chosen and chosen[0].confidence < SURE):
            trouble = f'it is not certain which button is labelled "{name}"'
        elif not chosen:
            continue
        elif chosen[0].press_xy is None:
            trouble = f'"{name}" may be a plate, and it is not clear which button belongs to it'
        else:
            return chosen[0].press_xy
        raise Mismatch(f"{trouble}. {_nearest(name, buttons)}")
    raise Mismatch(f'no button is labelled "{name}". {_nearest(name, buttons)}')


def _chance(button: Button, labels: set[str]) -> float:
    is_key = button.role in ("button", "plate", "blank")
    return is_key * sum(chance for label, chance in button.odds.items() if plain(label) in labels)


def _nearest(name: str, buttons: list[Button]) -> str:
    if not buttons:
        return "The camera sees no buttons."
    named = [button for button in buttons if button.text]
    named.sort(key=lambda button: -SequenceMatcher(None, plain(name), plain(button.text or "")).ratio())
    listed = [f'"{button.text}"' + " (unsure)" * (button.confidence < SURE) for button in named[:_NEAREST]]
    return f"The nearest labels: {', '.join(listed)}." if listed else "No label can be read."
