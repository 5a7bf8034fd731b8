from contextlib import ExitStack, nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from maeit.cli import main
from maeit.errors import RigError
from maeit.robot import RobotDriver, load_rig
from maeit.robot.calibration import finding
from maeit.robot.calibration.jogging import jog
from maeit.robot.calibration.procedure import Calibration
from maeit.robot.rig import Connection, residual_mm
from maeit.robot.sim import feel
from maeit.robot.sim.bench import HEAD, Bench
from maeit.robot.sim.camera import SimulatedCamera
from maeit.robot.sim.person import LockedPhone, SimulatedPerson


class Typist:
    def __init__(self, *lines):
        self.lines, self.told = iter(lines), []

    def tell(self, text):
        self.told.append(text)

    def ask(self, request):
        return next(self.lines)


def calibrated(machine="grbl", styluses=1, person=SimulatedPerson, panel=False, **options):
    phone, told = LockedPhone(), []
    bench = Bench(phone, machine, styluses)
    camera = SimulatedCamera(bench, (960, 540))
    with bench.machine:
        calibration = Calibration(bench.machine, camera, person(bench, phone, told.append, **options))
        rig = calibration.run(Connection(kind=machine, port="COM3"), 0, panel)
    return RobotDriver(rig, bench.machine, camera), bench, "\n".join(told)


@pytest.mark.parametrize(("machine", "styluses"), [("grbl", 2), ("marlin", 2), ("dobot", 1)])
def test_a_calibrated_rig_hits_what_it_aims_at(touches, machine, styluses):
    robot, bench, told = calibrated(machine, styluses)
    assert f"Residual: {residual_mm(robot.rig.glass.marks):.2f} mm" in told
    bench.nudge((3, -2), 2)
    with robot:
        robot.touch(touches.press("double_tap", (0.85, 0.1)))
        bench.catch_up()
        felt = feel(bench.felt, bench.size_mm)
        assert felt.gesture == "double_tap" and np.linalg.norm((felt.at - (0.85, 0.1)) * bench.size_mm) < 0.5
    if head := robot.rig.head:
        assert head.turn_sign == HEAD.turn_sign and head.heading_deg == pytest.approx(HEAD.heading_deg, abs=2)
        assert head.tips_mm == pytest.approx(HEAD.tips_mm, abs=2)


def test_a_panel_gets_corners_and_marks_of_its_own():
    robot, _, _ = calibrated(panel=True)
    assert robot.can_press_buttons and robot.rig.panel.marks != robot.rig.glass.marks


def test_a_bad_fit_is_refused():
    with pytest.raises(RigError, match=r"refused: its residual is \d\.\d\d mm"):
        calibrated(error_mm=2.5)


def test_a_forgotten_dot_and_a_misplaced_one_are_asked_for_again():
    class Careless(SimulatedPerson):
        dots = 0

        def ask(self, request):
            answer = super().ask(request)
            if request.task == "dots":
                self.dots += 1
                laid = self._bench.dots_mm
                self._bench.dots_mm = {1: [], 2: [laid[0] + 4]}.get(self.dots, laid)
            return answer

    robot, _, told = calibrated(person=Careless)
    assert "sees 0 dots" in told and "Take point 1 again?" in told and residual_mm(robot.rig.glass.marks) < 0.4


def test_nothing_moves_without_a_yes(rig):
    robot = rig()
    with robot.machine, pytest.raises(RigError, match="Nothing has moved"):
        Calibration(robot.machine, robot.camera, Typist("")).run(robot.rig.machine, 0)
    assert b"$H" not in robot.bench.controller.heard


def test_jogging_repeats_on_enter_and_refuses_nonsense_and_plunges(rig):
    person = Typist("x-10", "", "Y -2,5", "z-50", "", "$X", "z-5", "z-5", "z-0.5", "ok")
    with rig(styluses=1).machine as machine:
        machine.home()
        pose, _ = jog(machine, person, "corner", surface_z_mm=-8)
    assert pose == pytest.approx((-21, -3.5, -6.5)) and len(person.told) == 4


@pytest.mark.parametrize("machine", ["grbl", "marlin", "dobot"])
def test_the_machine_is_recognised_and_a_port_without_a_yes_is_never_opened(rig, monkeypatch, machine):
    ports = [SimpleNamespace(device=f"COM{n}", description="USB", vid=n, pid=2, serial_number="7") for n in (1, 2)]
    monkeypatch.setattr(finding, "usb_ports", lambda: ports)
    bench, opened = rig(machine, styluses=1).bench, set()
    with ExitStack() as stack:
        found, _ = finding.find_machine(Typist("", "y"), stack, "XYZ", link=lambda n, _: opened.add(n) or bench.link)
    assert (found.kind, found.port, found.usb_id, opened) == (machine, "COM2", "0002:0002:7", {"COM2"})
    assert not np.ptp(bench.controller.stage.record[:, 1:], axis=0).any()


def test_the_camera_that_sees_a_display_is_chosen(rig, monkeypatch):
    cameras = {0: SimpleNamespace(picture=lambda: np.full((360, 640, 3), 90, np.uint8)), 2: rig().camera}

    def camera(number):
        if number not in cameras:
            raise RigError("Cannot open it.")
        return nullcontext(cameras[number])

    monkeypatch.setattr(finding, "Camera", camera)
    assert finding.find_camera(Typist()) == 2


@pytest.fixture
def calibrate(tmp_path, monkeypatch):
    monkeypatch.setattr("maeit.robot.rig.default_rig_path", lambda: tmp_path / "own" / "rig.json")
    monkeypatch.setattr(finding, "usb_ports", list)
    return lambda *arguments, **options: CliRunner().invoke(main, ["calibrate", *map(str, arguments)], **options)


def test_the_simulated_calibration_prints_its_residual_and_is_never_the_users_rig(calibrate, tmp_path):
    result = calibrate("--sim", "-o", tmp_path / "tried.json")
    assert result.exit_code == 0 and "a simulated rig, with a residual of 0.2" in result.stdout
    assert load_rig(tmp_path / "tried.json").machine.port == "simulated" and not (tmp_path / "own").exists()


@pytest.mark.parametrize(("typed", "cause"), [("n\n", "is kept"), ("", "The input ended"), ("y\n", "No USB serial")])
def test_an_old_rig_outlives_a_calibration_that_does_not_finish(calibrate, tmp_path, typed, cause):
    (tmp_path / "rig.json").write_text("mine")
    result = calibrate("-o", tmp_path / "rig.json", input=typed)
    assert result.exit_code == 2 and cause in result.stderr and (tmp_path / "rig.json").read_text() == "mine"
