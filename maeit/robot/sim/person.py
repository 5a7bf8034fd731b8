"""A simulated person who does what the calibration asks, with a person's accuracy."""

from collections.abc import Callable, Sequence

import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import grown
from maeit.replay.driver import Stroke
from maeit.robot.calibration import jogging
from maeit.robot.calibration.person import Request
from maeit.robot.calibration.procedure import Calibration
from maeit.robot.rig import Connection, MachineKind, Rig
from maeit.robot.sim.bench import HEAD, Bench
from maeit.robot.sim.camera import SimulatedCamera
from maeit.robot.sim.pages import stand_in

_PAPER_MM, _LAST_STEP_MM, _CLEAR_MM = 0.08, 0.1, 10.0
_INSIDE = -0.02  # of the display: its corners are rounded


class LockedPhone:
    """A device that is only switched on and off."""

    size_mm = (68.0, 147.0)

    def __init__(self) -> None:
        self.on = True
        self._page = stand_in(self.size_mm[0] / self.size_mm[1], 1, True, ["Wi-Fi", "Bluetooth", "Display", "Sound"])

    def picture(self) -> Image:
        return self._page * np.uint8(self.on)

    def receive(self, strokes: Sequence[Stroke]) -> None:
        """Its display is off whenever it is touched."""

    def wait(self, seconds: float) -> None:
        """Nothing on it changes."""


class SimulatedPerson:
    def __init__(
        self, bench: Bench, phone: LockedPhone, echo: Callable[[str], None], error_mm: float = 0.2, seed: int = 0
    ) -> None:
        self._bench, self._phone, self._echo = bench, phone, echo
        self._error_mm, self._dice = error_mm, np.random.default_rng(seed)

    def tell(self, text: str) -> None:
        self._echo(text)

    def ask(self, request: Request) -> str:
        answer = self._do(request)
        self._echo(f"{request.text} {answer}")
        return answer

    def _do(self, request: Request) -> str:
        bench, task = self._bench, request.task
        pose = bench.controller.stage.pose
        if task in ("clear", "show"):
            self._phone.on, bench.dots_mm = task == "show", []
        elif task == "dots":
            tips = bench.tips_mm(pose) if request.index == 2 else pose[None, :2]
            bench.dots_mm = list(tips + self._dice.normal(0, self._error_mm, tips.shape))
        elif task == "corner":
            return self._towards_glass(pose, grown(bench.display_mm, _INSIDE)[request.index])
        elif task == "park":
            return self._towards(pose, dict(enumerate(bench.park_mm.round())))
        elif task in ("open", "close"):
            return self._towards(pose, {3: HEAD.spread[task == "open"]})
        elif task in ("least turn", "most turn"):
            return self._towards(pose, {4: HEAD.turn_deg[task == "most turn"]})
        return "y" if task == "agree" else ""

    def _towards_glass(self, pose: Array, xy_mm: Array) -> str:
        above = float(pose[2] - self._bench.glass_z(xy_mm))
        if (across := self._towards(pose, dict(enumerate(xy_mm.round())))) != "ok":
            return across if above > _CLEAR_MM / 2 else f"z{_CLEAR_MM - above:.0f}"
        if above <= _PAPER_MM:
            return "ok"
        steps = (jogging.MOST_DOWN_MM, 1) if above > 8 else (1,) if above > 4 else (0.5,) if above > 1 else ()
        return f"z-{max((*steps, _LAST_STEP_MM)):g}"

    def _towards(self, pose: Array, goals: dict[int, float]) -> str:
        for axis, goal in reversed(goals.items()):
            if abs(by := np.clip(goal - pose[axis], -jogging.MOST_ACROSS, jogging.MOST_ACROSS)) > _LAST_STEP_MM:
                return f"{self._bench.controller.axes[axis].lower()}{round(by, 1):g}"
        return "ok"


def simulated_calibration(
    kind: MachineKind, styluses: int, echo: Callable[[str], None], error_mm: float = 0.2
) -> tuple[Rig, Bench]:
    """The whole of `maeit calibrate` after the port and the camera are found."""
    phone = LockedPhone()
    bench = Bench(phone, kind, styluses)
    with bench.machine as machine:
        calibration = Calibration(machine, SimulatedCamera(bench), SimulatedPerson(bench, phone, echo, error_mm))
        return calibration.run(Connection(kind=kind, port="simulated"), "simulated"), bench
