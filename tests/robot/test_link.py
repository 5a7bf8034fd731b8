import os
import select
import struct
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit.errors import RigError
from maeit.robot import link
from maeit.robot.dobot import QUEUED, WRITE, Dobot, Id, frame, take_frame
from maeit.robot.machine import Move


@pytest.mark.parametrize(
    ("made", "wire"),
    [
        (frame(Id.POSE), "AA AA 02 0A 00 F6"),
        (frame(Id.START_QUEUE, WRITE), "AA AA 02 F0 01 0F"),
        (frame(Id.CLEAR_QUEUE, WRITE), "AA AA 02 F5 01 0A"),
        (frame(Id.RATIOS, QUEUED, struct.pack("<2f", 100, 100)), "AA AA 0A 53 03 00 00 C8 42 00 00 C8 42 96"),
        (frame(Id.QUEUE_INDEX), "AA AA 02 F6 00 0A"),
        (frame(Id.WAIT, QUEUED, struct.pack("<I", 800)), "AA AA 06 6E 03 20 03 00 00 6C"),
    ],
)
def test_dobot_frames_are_those_of_its_protocol(made, wire):
    assert made == bytes.fromhex(wire)


def test_a_dobot_move_is_a_straight_line_on_the_wire(rig):
    robot = rig("dobot")
    with robot.machine as arm:
        arm.home()
        arm.run([Move(arm.pose * 0 + (200, 0, 20))])
    wire = "AA AA 13 54 03 02 00 00 48 43 00 00 00 00 00 00 A0 41 00 00 00 00 3B"
    assert bytes.fromhex(wire) in robot.bench.controller.heard


@given(st.lists(st.tuples(st.integers(0, 255), st.integers(0, 3), st.binary(max_size=40))), st.integers(1, 9))
def test_frames_are_read_in_whatever_pieces_they_arrive(messages, piece):
    wire, received, read = b"\x00noise" + b"".join(frame(*message) for message in messages), bytearray(), []
    for start in range(0, len(wire), piece):
        received += wire[start : start + piece]
        read += iter(lambda: take_frame(received), None)  # noqa: B023
    assert read == messages


def test_a_machine_works_through_a_real_serial_port(rig, monkeypatch):
    pty = pytest.importorskip("pty")
    monkeypatch.setattr("maeit.robot.dobot.ANSWER_S", 60)
    controller, (far, near), done = rig("dobot").bench.controller, pty.openpty(), threading.Event()

    def serve():
        while not done.is_set():
            if select.select([far], [], [], 0.05)[0]:
                controller.write(os.read(far, 99))
                controller.pass_time(5)
                os.write(far, controller.read(controller.in_waiting))

    server = threading.Thread(target=serve)
    server.start()
    try:
        with Dobot(link.serial_link(os.ttyname(near), 115200)) as arm:
            arm.home()
            arm.run([Move(arm.pose * 0 + (200, 10, 20))])
            done.set()
            server.join()
            os.close(far)
            with pytest.raises(RigError, match="unplugged"):
                arm.home()
    finally:
        done.set()
        os.close(near)
    assert controller.stage.pose == pytest.approx((200, 10, 20))


def test_a_missing_port_is_named(tmp_path):
    with pytest.raises(RigError, match=r"Cannot open .*ttyUSB9"):
        link.serial_link(str(tmp_path / "ttyUSB9"), 115200).open()


@pytest.mark.parametrize(("number", "opened"), [("77", ["COM5"]), (None, [])])
def test_a_renamed_port_is_followed_only_by_its_serial_number(monkeypatch, number, opened):
    ports = [
        SimpleNamespace(device="COM3", vid=1, pid=2, serial_number=None),
        SimpleNamespace(device="COM5", vid=3, pid=4, serial_number=number),
    ]
    tried = []
    monkeypatch.setattr(link, "usb_ports", lambda: ports)
    monkeypatch.setattr(link.serial, "Serial", lambda name, *_, **__: tried.append(name))
    try:
        link.serial_link("COM3", 115200, link.usb_id_of(ports[1])).open()
    except RigError as error:
        assert "If it is now COM5" in str(error)
    assert tried == opened
