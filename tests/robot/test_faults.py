import numpy as np
import pytest

from maeit.errors import RigError
from maeit.robot.machine import Move

MACHINES = ["grbl", "marlin", "dobot"]
CAUSES = {"error": "error", "alarm": "alarm", "reset": "was reset", "silence": "not answer", "unplugged": "unplugged"}


def height(robot):
    pose = robot.bench.controller.stage.pose
    return pose[2] - robot.bench.glass_z(pose[:2])


MOMENTS = {
    "parked": lambda robot: True,
    "travelling": lambda robot: abs(robot.bench.controller.stage.pose[1] - robot.rig.park_mm[1]) > 20,
    "landing": lambda robot: height(robot) < 5,
    "on the glass": lambda robot: height(robot) < -0.3,
}


def drag(touches):
    return touches.of("swipe_vertical", [(0, 0.5, 0.8), (1, 0.5, 0.8), (1.5, 0.2, 0.5), (2, 0.5, 0.2), (2.3, 0.5, 0.2)])


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("fault", CAUSES)
@pytest.mark.parametrize("machine", MACHINES)
def test_a_fault_names_its_cause_and_nothing_leaves_the_limits(rig, touches, keeps_limits, machine, fault, moment):
    with rig(machine) as robot:
        robot.look()
        controller, since_s = robot.bench.controller, robot.now_s()
        controller.fail(fault, lambda: MOMENTS[moment](robot))
        robot.wait(0.01)
        with pytest.raises(RigError, match=CAUSES[fault]) as caught:
            robot.touch(drag(touches))
        robot.wait(10)
        keeps_limits(robot, since_s)
        if "is lifted" in str(caught.value):
            assert height(robot) > 3
        else:  # GRBL locks itself when it restarts
            assert "could not be lifted" in str(caught.value)
            assert fault in ("alarm", "silence", "unplugged") or (machine, fault) == ("grbl", "reset")
        assert controller.alarm == (fault == "alarm") and len(robot.bench.glass.gestures) <= 1

        sent = len(controller.heard)
        with pytest.raises(RigError, match=CAUSES[fault]):
            robot.look()
    assert len(controller.heard) == sent


@pytest.mark.parametrize("machine", MACHINES)
def test_the_lift_is_queued_before_the_stylus_lands(rig, touches, machine):
    with rig(machine) as robot:
        robot.look()
        robot.bench.controller.fail("unplugged", lambda: height(robot) < 0)
        with pytest.raises(RigError):
            robot.touch(touches.press("long_press"))
        robot.wait(10)
        assert height(robot) > 3


@pytest.mark.parametrize("moment", list(MOMENTS)[1:])
@pytest.mark.parametrize("machine", MACHINES)
def test_ctrl_c_stops_and_lifts(rig, touches, keeps_limits, machine, moment):
    with rig(machine) as robot:
        robot.look()
        controller, since_s = robot.bench.controller, robot.now_s()
        controller.fail("interrupt", lambda: MOMENTS[moment](robot))
        with pytest.raises(KeyboardInterrupt) as caught:
            robot.touch(drag(touches))
        assert "is lifted" in caught.value.__notes__[0] and not controller.stage.busy
        assert controller.stage.pose[2] == pytest.approx(robot.rig.travel_z_mm, abs=0.2)
        keeps_limits(robot, since_s)


@pytest.mark.parametrize("machine", MACHINES)
def test_ctrl_c_while_homing_leaves_the_machine_still(rig, machine):
    with rig(machine) as robot:
        stage = robot.bench.controller.stage
        robot.bench.controller.fail("interrupt", lambda: stage.busy)
        with pytest.raises(KeyboardInterrupt):
            robot.look()
        assert not stage.busy and not robot.bench.glass.gestures


@pytest.mark.parametrize("machine", MACHINES)
def test_entering_moves_nothing_and_the_first_look_homes_without_touching(rig, machine):
    with rig(machine) as robot:
        controller = robot.bench.controller
        assert not np.ptp(controller.stage.record[:, 1:], axis=0).any()
        robot.look()
        assert controller.homed_s and not robot.bench.glass.gestures


@pytest.mark.parametrize("machine", ["grbl", "dobot"])
def test_an_alarm_from_before_is_left_for_a_person(rig, machine):
    robot = rig(machine)
    controller = robot.bench.controller
    controller.restarts_on_connect, controller.alarm = False, True
    with pytest.raises(RigError, match="never clears an alarm"), robot:
        pass
    assert controller.alarm and b"$" not in controller.heard


def test_grbl_without_homing_is_refused(rig):
    robot = rig()
    robot.bench.controller.homing = False
    with pytest.raises(RigError, match=r"homing off \(\$22\)"), robot:
        pass


@pytest.mark.parametrize("setting", ["reports_work_position", "reports_inches"])
def test_grbl_touches_the_same_place_however_it_reports(rig, touches, setting):
    robot = rig()
    setattr(robot.bench.controller, setting, True)
    with robot:
        robot.touch(touches.press(at=(0.2, 0.7)))
    assert robot.bench.felt[0].path[0, 1:] == pytest.approx((0.2, 0.7), abs=0.005)
    assert b"\r" not in robot.bench.controller.heard


@pytest.mark.parametrize("machine", MACHINES[:2])
def test_a_head_that_the_controller_lacks_is_named(rig, machine):
    robot = rig(machine, styluses=1)
    robot.machine.axes = "XYZAB"
    with pytest.raises(RigError, match="no A axis"), robot:
        pass


@pytest.mark.parametrize(("machine", "cause"), [("grbl", "soft limits"), ("marlin", "should be at"), ("dobot", "0x12")])
def test_a_move_that_the_controller_will_not_make_is_noticed(rig, machine, cause):
    with rig(machine).machine as machine:
        machine.home()
        with pytest.raises(RigError, match=cause):
            machine.run([Move(machine.pose + np.eye(len(machine.pose))[0] * 900)])
