"""The machines, by the names that a rig file gives them."""

from maeit.robot.dobot import Dobot
from maeit.robot.grbl import Grbl
from maeit.robot.machine import Machine
from maeit.robot.marlin import Marlin
from maeit.robot.rig import MachineKind

MACHINES: dict[MachineKind, type[Machine]] = {"grbl": Grbl, "marlin": Marlin, "dobot": Dobot}
