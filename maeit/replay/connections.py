"""Which driver works which of a case's devices."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from maeit.case import Case
from maeit.errors import InputError, RigError
from maeit.replay.driver import Driver


def driver_for(spec: str) -> Driver:
    """From camera:0, robot:RIG, adb:SERIAL or webdriver:URL."""
    from maeit.drivers import Adb, WebDriver
    from maeit.robot import open_camera, open_rig

    kind, _, rest = spec.partition(":")
    if kind == "adb":
        return Adb(rest or None)
    makers = {"camera": open_camera, "robot": open_rig, "webdriver": WebDriver}
    if kind not in makers or not rest:
        raise InputError("--device takes NAME=camera:NUMBER, NAME=robot:RIG, NAME=adb:SERIAL or NAME=webdriver:URL.")
    return makers[kind](rest)


class Connections(ExitStack):
    """Real drivers: each is entered when a case first needs it, and stays so until this is left."""

    def __init__(self, main: Driver | None, named: Mapping[str, Driver]) -> None:
        super().__init__()
        self._main, self._named = main, named
        self._entered: list[Driver] = []

    @contextmanager
    def connect(self, case: Case, from_step: int) -> Iterator[dict[str | None, Driver]]:
        """The main driver takes the first device that has no driver of its own."""
        names: list[str | None] = [*(device.name for device in case.devices)] or [None]
        drivers: dict[str | None, Driver] = {name: self._named[name] for name in names if name and name in self._named}
        if self._main and (free := [name for name in names if name not in drivers]):
            drivers[free[0]] = self._main
        for driver in drivers.values():
            if driver not in self._entered:
                try:
                    self._entered.append(self.enter_context(driver))
                except InputError as error:
                    raise RigError(str(error)) from error
        yield drivers


class Rehearsals:
    """A simulated rig for each device of each case, made from that case's screens."""

    def __init__(self, film: Path | None) -> None:
        self._film = film
        self.films: list[Path] = []

    @contextmanager
    def connect(self, case: Case, from_step: int) -> Iterator[dict[str | None, Driver]]:
        from maeit.robot.sim import rehearsal

        with ExitStack() as stack:
            drivers: dict[str | None, Driver] = {}
            films = {}
            for name in dict.fromkeys(case.device_named(step.device) for step in case.steps):
                film = self._next_film(len(drivers))
                drivers[name] = stack.enter_context(rehearsal(case, from_step, film, name))
                films[drivers[name]] = film, drivers[name].now_s()
            yield drivers
            self.films += [film for driver, (film, since_s) in films.items() if film and driver.now_s() > since_s]

    def _next_film(self, offset: int) -> Path | None:
        number = len(self.films) + offset + 1
        return self._film and (self._film.with_stem(f"{self._film.stem}-{number}") if number > 1 else self._film)
