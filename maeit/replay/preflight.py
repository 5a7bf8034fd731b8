"""What must hold before the first move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from maeit.case import (
    ButtonStep,
    Case,
    CheckStep,
    GestureStep,
    KeyStep,
    LaunchStep,
    SecretStep,
    Step,
    TypeStep,
)
from maeit.case.screens import TextCheck
from maeit.case.values import VARIABLE, environment_name
from maeit.errors import InputError
from maeit.replay.driver import Driver
from maeit.replay.strokes import PHONE_MM, touch_for
from maeit.text.checking import as_checks

_MOST_SHOWN = 8
_ANY_PHONE_MM = (PHONE_MM, 150.0)


@dataclass(frozen=True)
class Options:
    variables: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By their environment variables' names, such as SECRET_PASSWORD."""
    timeout_s: float = 5.0
    """How long a screen, a target or an expectation may take to come."""
    from_step: int = 1
    unreviewed: bool = False
    """Run steps that are marked for review."""
    dry_run: bool = False

    def secret(self, name: str) -> str | None:
        return self.secrets.get(environment_name("SECRET", name)) or None


def prepare(case: Case, options: Options) -> Case:
    """The case with its variables filled in. InputError says why it must not run on any driver."""
    if not case.steps:
        raise InputError("It has no steps, so it would test nothing.")
    if not 1 <= options.from_step <= len(case.steps):
        raise InputError(f"--from-step {options.from_step}: the case has steps 1 to {len(case.steps)}.")
    steps, faults = list(case.steps), []
    for number, step in list(enumerate(case.steps, 1))[options.from_step - 1 :]:
        try:
            steps[number - 1] = _checked(_filled(step, options.variables), options)
        except InputError as error:
            faults.append(f"step {number}: {error}")
    if case.partial and not options.unreviewed:
        faults.append(f"It ends early, because {case.partial.reason}. Pass --unreviewed to run it as it is.")
    _refuse(faults)
    for screen in case.screens or ():
        if screen.picture:
            case.pictures.data(screen.picture)
    return case.model_copy(update={"steps": steps})


def check_drivers(case: Case, drivers: Mapping[str | None, Driver], options: Options) -> None:
    """InputError names the steps that these drivers, once entered, cannot do."""
    faults = []
    for number, step in list(enumerate(case.steps, 1))[options.from_step - 1 :]:
        if (name := case.device_named(step.device)) not in drivers:
            faults.append(
                f"step {number}: it is on the device {name}. Say what works that, with --device {name}=DRIVER."
            )
        else:
            faults += [f"step {number}: {reason}" for reason in _beyond(drivers[name], step, options)]
    _refuse(faults)


def _refuse(faults: list[str]) -> None:
    if faults:
        more = [f"and {len(faults) - _MOST_SHOWN} more"] * (len(faults) > _MOST_SHOWN)
        raise InputError("\n".join([*faults[:_MOST_SHOWN], *more]))


def _beyond(driver: Driver, step: Step, options: Options) -> Iterator[str]:
    if isinstance(step, SecretStep) and (reason := driver.why_not_secret(options.secret(step.name) or "")):
        yield reason
    if isinstance(step, GestureStep) and (reason := driver.why_not(step.gesture)):
        yield reason
    if isinstance(step, SecretStep | TypeStep) and not driver.can_type and (reason := driver.why_not("tap")):
        yield reason
    if isinstance(step, KeyStep) and step.key.casefold() not in driver.keys:
        known = f"it has {', '.join(driver.keys)}" if driver.keys else "record a tap on the key, or use a button step"
        yield f"{driver.name} has no {step.key} key: {known}."
    if isinstance(step, LaunchStep) and not driver.can_launch:
        yield f"{driver.name} cannot launch an app: record a tap on its icon."
    if isinstance(step, ButtonStep) and not driver.can_press_buttons:
        yield f"{driver.name} cannot press hardware buttons: that takes a rig with a panel (maeit calibrate --panel)."


def _checked(step: Step, options: Options) -> Step:
    if isinstance(step, SecretStep) and options.secret(step.name) is None:
        raise InputError(f"the secret {step.name} is missing. Set {environment_name('SECRET', step.name)} to it.")
    if isinstance(step, CheckStep):
        as_checks(step.expect)
    if isinstance(step, GestureStep):
        if step.needs_review and not options.unreviewed:
            why = f" ({step.review_reason})" if step.review_reason else ""
            raise InputError(f"it needs review{why}. Check it with maeit review, or pass --unreviewed.")
        as_checks(step.expect.texts if step.expect else [])
        touch_for(step, (0.5, 0.5), _ANY_PHONE_MM, 0.5)
    return step


def _filled(step: Step, variables: Mapping[str, str]) -> Step:
    """Only texts that a person wrote take variables: one that was read off a screen stays as it is."""

    def fill(text: str) -> str:
        if missing := [name for name in VARIABLE.findall(text) if name not in variables]:
            raise InputError(f"the variable {missing[0]} is missing. Pass --var {missing[0]}=VALUE.")
        return VARIABLE.sub(lambda found: variables[found[1]], text)

    def fill_check(wanted: str | TextCheck) -> str | TextCheck:
        if isinstance(wanted, str):
            return fill(wanted)
        return wanted.model_copy(update={"text": fill(wanted.text), "beside": wanted.beside and fill(wanted.beside)})

    if isinstance(step, TypeStep):
        return step.model_copy(update={"text": fill(step.text)})
    if isinstance(step, LaunchStep):
        return step.model_copy(update={"app": fill(step.app)})
    if isinstance(step, CheckStep):
        return step.model_copy(update={"expect": [fill_check(wanted) for wanted in step.expect]})
    if isinstance(step, GestureStep) and step.target and step.target.text and step.target.box is None:
        return step.model_copy(update={"target": step.target.model_copy(update={"text": fill(step.target.text)})})
    return step
