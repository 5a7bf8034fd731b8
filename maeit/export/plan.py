"""A case as the list of things that a script does, whatever its format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from maeit import boxes
from maeit.case import ButtonStep, Case, CheckStep, GestureStep, LaunchStep, SecretStep, Step, TextCheck, TypeStep
from maeit.case.fields import Point, middle
from maeit.case.values import VARIABLE, environment_name
from maeit.case.wording import in_words
from maeit.errors import InputError
from maeit.gui.keyboard import UNKNOWN
from maeit.replay.driver import Touch
from maeit.replay.strokes import PHONE_MM, touch_for

_LANDMARK = re.compile(r"[^\W\d_]{2,}( [^\W\d_]+)*")  # words alone: a time or a count differs from run to run


@dataclass(frozen=True)
class Value:
    """Comes from the environment variable of this name, after any prefix of the format's, when the script runs."""

    name: str


Text = tuple[str | Value, ...]


@dataclass(frozen=True)
class Check:
    text: Text
    beside: Text | None
    source: TextCheck


@dataclass(frozen=True)
class Aim:
    """Where a gesture starts: on the `text`, on its row (`row` is how far below it), or else at the `point`."""

    point: Point
    text: str | None = None
    row: float | None = None
    scroll: str | None = None
    """The direction of the swipe just before, which on another device may have stopped short of the text."""
    repeated: bool = False
    """The recorded screen showed the text more than once."""


@dataclass
class Item:
    """A step, or a run of taps that type one text."""

    first: int
    last: int
    step: Step
    typed: Text | None = None
    app: Text | None = None
    aim: Aim | None = None
    touch: Touch | None = None
    aspect: float = 1.0
    checks: list[Check] = field(default_factory=list)
    changes: bool = False
    reviews: list[str] = field(default_factory=list)
    gap: str | None = None
    """Why no format can express it."""

    @property
    def label(self) -> str:
        if not self.first:
            return "Start"
        return f"Step {self.first}" if self.first == self.last else f"Steps {self.first}-{self.last}"

    @property
    def title(self) -> str:
        typed = self.step.typed if isinstance(self.step, GestureStep) and self.typed else None
        return f"{self.label}, {in_words(TypeStep(action='type', text=typed) if typed else self.step)}"

    @property
    def values(self) -> list[Value]:
        texts = [self.typed, self.app, *(text for check in self.checks for text in (check.text, check.beside))]
        return [part for text in texts for part in text or () if isinstance(part, Value)]


@dataclass
class Notes:
    """What the person who exports must be told. Each line starts with the step that it is about."""

    gaps: list[str] = field(default_factory=list)
    """Steps that the format cannot express. The script fails when it reaches the first."""
    remarks: list[str] = field(default_factory=list)
    """Steps that it expresses only roughly."""
    reviews: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    """The environment variables that the script needs."""

    def lines(self) -> list[str]:
        needs = [f"Set in the environment: {', '.join(self.variables)}."] * bool(self.variables)
        kinds = (
            ("Not exported, so the script fails here", self.gaps),
            ("Note", self.remarks),
            ("Review", self.reviews),
        )
        return [f"{kind}: {line}." for kind, lines in kinds for line in lines] + needs


@dataclass(frozen=True)
class Script:
    text: str
    notes: Notes
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The files that lie beside it."""


def plan(case: Case, app: str | None = None) -> list[Item]:
    """With `app`, the script launches it first."""
    names = _Names()
    items = [Item(0, 0, LaunchStep(action="launch", app=app), app=names.text(app))] if app else []
    runs: dict[int, Item] = {}
    default = case.devices[0].name if case.devices else None
    device = next((step.device or default for step in case.gesture_steps), default)
    scroll = None
    for number, step in enumerate(case.steps, 1):
        item = Item(number, number, step)
        if isinstance(step, GestureStep):
            if step.typing in runs:
                item = runs[step.typing]
                item.last = number
            elif step.typing is not None and step.typed:
                item.typed, runs[step.typing] = (step.typed,), item
                if UNKNOWN in step.typed:
                    item.gap = "some of its keys could not be read. Correct `typed` in the case"
            else:
                item.aspect = next((one.aspect for one in case.devices if one.name == device and one.aspect), 0.5)
                size_mm = PHONE_MM * max(item.aspect, 1), PHONE_MM * max(1 / item.aspect, 1)
                item.aim = _aim(case, step, scroll)
                item.touch = touch_for(step, item.aim.point, size_mm, item.aspect)
            scroll = step.direction if step.gesture == "swipe_vertical" else None
            if not item.typed or step.expect:  # of a run, the last tap's: the text is typed all at once
                item.checks = list(_expected(case, step, landmark=item.typed is None))
            item.changes = bool(step.expect and step.expect.changes) and item.typed is None
            item.reviews += [step.review_reason or "it is marked for review"] * step.needs_review
        elif isinstance(step, CheckStep):
            item.checks = [_check(wanted, names.text) for wanted in step.expect]
        elif isinstance(step, TypeStep):
            item.typed = names.text(step.text)
        elif isinstance(step, SecretStep):
            item.typed = (names.value("SECRET", step.name),)
        elif isinstance(step, LaunchStep):
            item.app = names.text(step.app)
        elif isinstance(step, ButtonStep):
            item.gap = f"only a robot can press the hardware button {step.button}"
        if (step.device or (default if isinstance(step, GestureStep) else device)) != device:
            item.gap = f"it is on the device {step.device or default}, and a script works only one ({device})"
        if item.first == number:
            items.append(item)
    return items


def notes_on(case: Case, items: list[Item], prefix: str = "") -> Notes:
    """Those that hold for every format."""
    reviews = [f"{item.label}: {reason}" for item in items for reason in dict.fromkeys(item.reviews)]
    reviews += [f"{one.start_s:.2f}-{one.end_s:.2f} s of the recording: {one.reason}" for one in case.doubts]
    if case.partial:
        reviews.append(f"The case is partial: it ends at {case.partial.at_s:.2f} s, because {case.partial.reason}")
    return Notes(reviews=reviews, variables=sorted({prefix + value.name for item in items for value in item.values}))


def comment(text: str) -> str:
    """One line in Python and in YAML, whatever the text holds."""
    return "# " + "".join(character if character.isprintable() else " " for character in text)


def _aim(case: Case, step: GestureStep, scroll: str | None) -> Aim:
    point, target = step.centre or middle(step.points), step.target
    text = target.text.strip() if target and target.text else ""
    if not target or not text or step.fingers == 2 or step.gesture == "swipe_vertical":
        return Aim(point)
    elements = case.screens_by_id[step.before].elements if step.before else []
    if not step.direction and target.kind not in ("toggle", "input", "image") and target.role not in ("slider", "icon"):
        twins = [one for one in elements if one.text == target.text and not boxes.holds(one.box, point)]
        twins = [one for one in twins if not target.box or not boxes.holds(target.box, boxes.centre(one.box))]
        return Aim(point, text, scroll=scroll, repeated=bool(twins))
    # The text is a label near the control, and touching it might do something else.
    labels = [one.box if one.kind == "text" else one.label_box for one in elements if one.text == target.text]
    rows = [point[1] - boxes.centre(box)[1] for box in labels if box]
    return Aim(point, text, float(min(rows, key=abs, default=0)), scroll)


def _expected(case: Case, step: GestureStep, landmark: bool) -> Iterator[Check]:
    """A script cannot compare whole screens, so the topmost words that are new on the expected one stand for it."""
    if not step.expect:
        return
    yield from (_check(wanted, lambda text: (text,)) for wanted in step.expect.texts)  # no variables here
    if step.expect.texts or not step.expect.screen or not landmark:
        return
    screens = case.screens_by_id
    old = {one.text for one in screens[step.before].elements} if step.before else set()
    candidates = [screen for screen in screens.values() if screen.node == step.expect.screen]
    after = next((screen for screen in candidates if screen.id == step.after), candidates[0])
    if step.direction and step.before and screens[step.before].node == after.node:
        return  # how far content moves depends on the device
    for element in sorted(after.elements, key=lambda one: one.box[1]):
        if element.role != "key" and element.text and element.text not in old and _LANDMARK.fullmatch(element.text):
            yield Check((element.text,), None, TextCheck(text=element.text))
            return


def _check(wanted: str | TextCheck, parse: Callable[[str], Text]) -> Check:
    source = TextCheck(text=wanted) if isinstance(wanted, str) else wanted
    if not source.text.strip():
        raise InputError("Cannot check for a text that is only spaces.")
    return Check(parse(source.text), parse(source.beside) if source.beside else None, source)


class _Names:
    """Keeps the environment variables of secrets and variables apart."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}

    def value(self, kind: str, name: str) -> Value:
        plain = environment_name(kind, name)
        if (other := self._owners.setdefault(plain, name)) != name:
            raise InputError(f"The names {other} and {name} would share one environment variable: rename one.")
        return Value(plain)

    def text(self, text: str) -> Text:
        parts = enumerate(VARIABLE.split(text))
        return tuple(self.value("VAR", part) if index % 2 else part for index, part in parts if part)
