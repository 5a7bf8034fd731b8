"""Steps in words, as a written test would put them."""

from maeit.case.screens import TextCheck
from maeit.case.steps import ButtonStep, CheckStep, GestureStep, KeyStep, LaunchStep, SecretStep, Step, TypeStep

_LONGEST = 40


def in_words(step: Step) -> str:
    """Such as: tap "Sign in"."""
    if isinstance(step, GestureStep):
        return " ".join(filter(None, (_gesture(step), _target(step), step.typed and f"(types {quoted(step.typed)})")))
    if isinstance(step, CheckStep):
        return "check " + ", ".join(map(wanted_in_words, step.expect))
    if isinstance(step, SecretStep):
        return f"type the secret {step.name}"
    if isinstance(step, TypeStep):
        return f"type {quoted(step.text)}"
    if isinstance(step, LaunchStep):
        return f"launch {step.app}"
    if isinstance(step, KeyStep):
        return f"press {step.key}"
    return f"press the button {quoted(step.button)}" if isinstance(step, ButtonStep) else f"wait {step.wait_s:g} s"


def wanted_in_words(wanted: str | TextCheck) -> str:
    if isinstance(wanted, str):
        return quoted(wanted)
    return (
        "no " * bool(wanted.absent)
        + quoted(wanted.text)
        + (f" beside {quoted(wanted.beside)}" if wanted.beside else "")
    )


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST else f'"{text[: _LONGEST - 3]}..."'


def _gesture(step: GestureStep) -> str:
    name = "swipe" if step.gesture.startswith("swipe") else step.gesture.replace("_", " ")
    amount = f"{step.angle_deg:.0f} deg" if step.angle_deg else f"x{step.scale:.2f}" if step.scale else None
    return " ".join(filter(None, (name, step.direction, amount)))


def _target(step: GestureStep) -> str | None:
    target = step.target
    if target is None or not (target.text or target.kind):
        return None
    name = target.kind if target.role in (None, "masked") else target.role
    words = f"the {name}" if not target.text else quoted(target.text)
    if target.text and name in ("toggle", "slider", "input"):
        words = f"the {name} {words}"
    return f"on {words}" if step.direction else words
