"""A simulated rig: the real drivers, against controllers simulated byte by byte and a simulated camera."""

from maeit.robot.sim.glass import Felt, Glass, feel
from maeit.robot.sim.rig import SimulatedRig, simulated_rig

__all__ = ["Felt", "Glass", "SimulatedRig", "feel", "simulated_rig"]
