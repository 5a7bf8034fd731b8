"""A simulated rig: the real drivers, against controllers simulated byte by byte and a simulated camera."""

from maeit.robot.sim.case_glass import CaseGlass
from maeit.robot.sim.glass import Felt, Glass, feel
from maeit.robot.sim.rehearse import Rehearsal, rehearsal
from maeit.robot.sim.rig import SimulatedRig, simulated_rig

__all__ = ["CaseGlass", "Felt", "Glass", "Rehearsal", "SimulatedRig", "feel", "rehearsal", "simulated_rig"]
