"""Runs many cases, each from a known screen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from maeit.case import Case, LaunchStep, Source, load_case
from maeit.case.jsonfile import read_object
from maeit.case.wording import in_words
from maeit.errors import InputError, RigError, stopped
from maeit.files import AnyPath, os_errors
from maeit.replay.driver import Driver
from maeit.replay.player import Player
from maeit.replay.preflight import Options, check_drivers, prepare
from maeit.replay.results import CaseResult, StepResult

Connect: TypeAlias = Callable[[Case, int], AbstractContextManager[Mapping[str | None, Driver]]]
"""Gives the entered drivers for a case and its first step, by the names of its devices."""
Progress: TypeAlias = Callable[[str, StepResult], None]


def replay(case: Case, driver: Driver, options: Options | None = None) -> CaseResult:
    """Runs a case on its first device. InputError refuses it before the first move."""
    options = options or Options()
    ready = prepare(case, options)
    with driver:
        drivers = {case.devices[0].name if case.devices else None: driver}
        check_drivers(ready, drivers, options)
        return Player(ready, drivers, options).play(case.source.video, lambda step: None)


def find_cases(path: AnyPath, but: Sequence[Path] = ()) -> dict[str, Path]:
    """By their names in a report. A file that is not valid JSON counts: it may be a case that an edit broke."""
    root = Path(path)
    if not root.is_dir():
        load_case(root)
        return {root.name: root}
    with os_errors("read", root):
        files = sorted(file for file in root.rglob("*") if file.suffix.lower() == ".json" and file.is_file())
    shown = (f for f in files if not any(part.startswith(".") for part in f.relative_to(root).parts))
    cases = {f.relative_to(root).as_posix(): f for f in shown if not any(map(f.samefile, but)) and _may_be_a_case(f)}
    if not cases:
        raise InputError(f"{root} holds no case.")
    return cases


def _may_be_a_case(path: Path) -> bool:
    try:
        data = read_object(path)
    except InputError:
        return True
    return "source" in data or ("format_version" in data and "steps" in data)


@dataclass(frozen=True)
class Suite:
    connect: Connect | None  # None for a dry run with no device
    options: Options
    launch: str | None = None
    setup: Path | None = None
    teardown: Path | None = None

    def run(self, cases: Mapping[str, Path], progress: Progress) -> Iterator[CaseResult]:
        """InputError says why a set-up or a tear-down is unfit; a case's own trouble is in its result."""
        whole = replace(self.options, from_step=1)
        before = [("launch", _launching(self.launch))] if self.launch else []
        before += [("set-up", _prepared(self.setup, whole))] if self.setup else []
        after = [("tear-down", _prepared(self.teardown, whole))] if self.teardown else []
        broken = False
        for name, path in cases.items():
            result = CaseResult(name) if broken else self._case(name, path, before, after, progress)
            broken |= result.stopped
            yield result

    def _case(
        self, name: str, path: Path, before: list[tuple[str, Case]], after: list[tuple[str, Case]], progress: Progress
    ) -> CaseResult:
        whole, result = replace(self.options, from_step=1), CaseResult(name)
        try:
            case = prepare(load_case(path), self.options)
            if self.connect:
                for part, options in [(case, self.options), *((other, whole) for _, other in before + after)]:
                    with self.connect(part, options.from_step) as drivers:
                        check_drivers(part, drivers, options)
            if self.options.dry_run:
                return self._dry(name, case, progress)
            for role, part in before:
                if (done := self._play(f"{name}, {role}", part, whole, progress)).status != "passed":
                    result = replace(done, name=name, trouble=f"That was its {role}, so the case did not run.")
                    break
            else:
                result = self._play(name, case, self.options, progress)
            for role, part in after * (not result.stopped):
                if (done := self._play(f"{name}, {role}", part, whole, progress)).status != "passed":
                    result = replace(result, trouble=f"Its {role} failed: {done.reason}", stopped=done.stopped)
        except InputError as error:
            return replace(result, trouble=str(error), stopped=isinstance(error, RigError))
        except KeyboardInterrupt as interrupt:
            return replace(result, trouble=stopped(interrupt), stopped=True)
        return result

    def _play(self, name: str, case: Case, options: Options, progress: Progress) -> CaseResult:
        assert self.connect is not None
        with self.connect(case, options.from_step) as drivers:
            return Player(case, drivers, options).play(name, lambda step: progress(name, step))

    def _dry(self, name: str, case: Case, progress: Progress) -> CaseResult:
        steps = [StepResult(n, in_words(step), "skipped") for n, step in enumerate(case.steps, 1)][
            self.options.from_step - 1 :
        ]
        for step in steps:
            progress(name, step)
        return CaseResult(name, steps)


def _prepared(path: Path, options: Options) -> Case:
    case = load_case(path)
    try:
        return prepare(case, options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _launching(app: str) -> Case:
    source = Source(video="launch", frame_size=(1, 1), duration_s=0)
    return Case(source=source, steps=[LaunchStep(action="launch", app=app)])
