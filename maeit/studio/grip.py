"""How a person holds a hand, and where that puts it when a fingertip is at a given place.

World coordinates are in mm: the display's centre is the origin, x runs right and y down as its content reads,
and z is the height over the glass.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from maeit.arrays import Array
from maeit.geometry import heading, unit
from maeit.scene.layout import FINGER_RULER_MM
from maeit.studio.chance import Dice
from maeit.studio.hand import FOREARM, INDEX, MIDDLE, THUMB, TIP_BONES, TIP_RADIUS_MM, Hand, hands

PINCH_MM = (22.0, 105.0)
"""The least and greatest distance between the two pads."""
_DOWN_TO_PAD = np.array([0, 0, TIP_RADIUS_MM])


class Reach(NamedTuple):
    """What a hand does at one moment. `pinch` runs from 0 (one finger at x, y) to 1 (two, either side of it)."""

    x: float
    y: float
    z: float
    gap_mm: float
    angle_rad: float  # from the thumb to the finger
    pinch: float


def pads(reach: Array) -> Array:
    """The finger's and the thumb's x, y for an array of reaches."""
    half = (reach[..., 3] * reach[..., 5] / 2)[..., None] * heading(reach[..., 4])
    return np.stack([reach[..., :2] + half, reach[..., :2] - half], -2)


@dataclass(frozen=True)
class Placed:
    hand: Hand
    bones: Array
    tip: Array | None  # the working pad
    thumb: Array | None  # the thumb's pad, where another finger does the work

    def behind(self, finger: int) -> Array:
        """From a pad, `FINGER_RULER_MM` back along its finger and level with the glass."""
        back = self.hand.joints_of(self.bones)[TIP_BONES[finger] - 1] - self.hand.tips_of(self.bones)[finger]
        return unit(back * [1, 1, 0]) * FINGER_RULER_MM


def _about(axis: int, angle_rad: float) -> Array:
    return Rotation.from_rotvec(np.eye(3)[axis] * angle_rad).as_matrix()


class Grip:
    """One person's hand, which points with `finger` towards `yaw_rad` in the display's plane."""

    def __init__(self, dice: Dice, finger: int, yaw_rad: float) -> None:
        self.hand, self.finger, self.yaw_rad = dice.pick(hands()), finger, yaw_rad
        self._size = dice.uniform(0.85, 1.08)
        self._mirror = np.array([dice.sign(), 1, 1])
        self._pivot_mm = dice.uniform(70, 160) if finger == THUMB else dice.spread(130, 600)
        self._flex_per_mm = np.radians(dice.uniform(0, 0.9))
        self._arm = np.radians([dice.uniform(-25, 5), 0, dice.uniform(-20, 20)])
        self._pose, self._tilt = self._thumb_first(dice) if finger == THUMB else self._pointing(dice)
        self._pinch_poses, self._pinch_gaps = self._pinching(dice)
        self._pinch_rise = dice.uniform(0.1, 0.7)
        wrist = self._pinched(50.0, 0.0)[1] @ -self.hand.tips_of(self.hand.bones(self._pinch_poses[2]))[INDEX]
        self.pinch_angle_rad = yaw_rad + np.pi - self._mirror[0] * np.arctan2(wrist[1], wrist[0])
        """The direction from thumb to finger at which the arm lies as it does when pointing."""

    def place(self, reach: Reach, sway_rad: Array) -> Placed:
        tip_xy = pads(np.array(reach))[0]
        ahead = heading(self.yaw_rad) * self._pivot_mm
        ahead = (ahead + tip_xy * min(1, 0.7 * self._pivot_mm / (np.linalg.norm(tip_xy) + 1))) * self._mirror[:2]
        turn = _about(2, np.arctan2(ahead[1], ahead[0])) @ Rotation.from_rotvec(sway_rad).as_matrix() @ self._tilt
        pose = self._pose.copy()
        if self.finger != THUMB:
            hinge = np.cross(self.hand.backs[self.finger], self.hand.along[self.finger])
            pose[2 + 3 * self.finger] -= hinge * self._flex_per_mm * 22 * np.tanh(reach.z / 22)
        if (share := float(np.clip(reach.pinch, 0, 1))) > 0:
            x, y = heading(reach.angle_rad) * self._mirror[:2]
            pinch_pose, pinch_turn = self._pinched(reach.gap_mm, np.arctan2(y, x))
            pose += share * (pinch_pose - pose)
            turn = (Rotation.from_matrix(pinch_turn @ turn.T) ** share).as_matrix() @ turn
        return self._anchored(pose, turn, self.finger, np.array([*tip_xy, reach.z]), working=True)

    def shows_tip(self, eye: Array) -> bool:
        """Whether the working finger stands out from the rest of the hand, seen from this direction."""
        placed = self.place(Reach(0, 0, 0, 0, 0, 0), np.zeros(3))
        tips, joints = self.hand.tips_of(placed.bones), self.hand.joints_of(placed.bones)
        aside = np.linalg.norm(np.cross(np.concatenate([joints, tips]) - tips[self.finger], eye), axis=1)
        last = TIP_BONES[self.finger]
        return bool(aside[last] > 9 and np.delete(aside, [last, 17 + self.finger]).min() > 20)

    def hold(self, dice: Dice, edge_xy: Array, outward_rad: float) -> Placed:
        """Holds the device at a point of its edge: by the thumb, or by fingers curled round from behind."""
        if dice.chance(0.5):
            rest = self.place(Reach(0, 0, 0, 0, 0, 0), np.zeros(3))
            assert rest.tip is not None
            spin = _about(2, outward_rad + np.pi - self.yaw_rad + dice.sign() * dice.uniform(0.8, 1.5))
            bones = spin @ rest.bones
            bones[:, :, 3] += [*edge_xy, dice.uniform(-6, 2)]
            return Placed(self.hand, bones, None, None)
        curl = np.array([[0, 0, 0]] + [[10, 35, 25]] * 4) + dice.normal(0, 7, (5, 3))
        x, y = heading(outward_rad + dice.uniform(-0.6, 0.6)) * self._mirror[:2]
        palm_up = _about(2, np.arctan2(y, x) - np.pi / 2) @ _about(1, np.pi)
        pose = self.hand.bent(curl, dice.normal(0, 4, 5))
        return self._anchored(pose, palm_up, MIDDLE, np.array([*edge_xy, dice.uniform(-8, 0)]), working=False)

    def _anchored(self, pose: Array, turn: Array, finger: int, pad: Array, working: bool) -> Placed:
        pose[FOREARM] = self._arm
        bones = (self._size * self._mirror[:, None] * turn) @ self.hand.bones(pose)
        bones[:, :, 3] += pad + _DOWN_TO_PAD - self.hand.tips_of(bones)[finger]
        thumb = self.hand.tips_of(bones)[THUMB] - _DOWN_TO_PAD if working and finger != THUMB else None
        return Placed(self.hand, bones, pad if working else None, thumb)

    def _pointing(self, dice: Dice) -> tuple[Array, Array]:
        """The pose, and the turn that points the finger along +x with all else clear of the glass."""
        curl = dice.weighted({1.0: 0.62, 0.7: 0.26, 0.35: 0.07, 0.0: 0.05}) + dice.normal(0, 0.08, (5, 1))
        flex = curl * np.array([dice.uniform(5, 60), dice.uniform(75, 100), 45.0]) - (curl < 0.45) * np.array(
            [15, 0, 0]
        )
        flex[self.finger] = dice.uniform(5, 35), dice.uniform(-15, 20), dice.uniform(-10, 10)
        flex[THUMB] = 0, dice.uniform(-10, 25), dice.uniform(-15, 35)
        if self.finger == MIDDLE:
            flex[INDEX] = dice.uniform(-25, 0), dice.uniform(0, 60), 10
        pose = self.hand.bent(flex, dice.normal(0, 4, 5) + np.array([0, 0, 3, 8, 14]) * dice.random())
        tucked = [dice.uniform(-48, -15), 115, dice.uniform(-45, -15)]
        pose = self.hand.aim_thumb(pose, np.array(tucked if dice.chance(0.65) else dice.normal([-75, 90, -30], 12)))
        bones = self.hand.bones(pose)
        tips, joints = self.hand.tips_of(bones), self.hand.joints_of(bones)
        others = np.delete(np.concatenate([tips, joints]), [self.finger, 5 + TIP_BONES[self.finger]], 0)
        roll, clear_mm = dice.uniform(-0.1, 0.95), dice.uniform(2, 12)
        for pitch in np.arange(dice.uniform(-0.55, 0.1), 0.55, 0.1):
            tilt = _about(0, -pitch) @ _about(1, roll)
            if ((others - tips[self.finger]) @ tilt[2]).min() > clear_mm:
                x, y, _ = tilt @ (tips[self.finger] - joints[1])
                return pose, _about(2, -np.arctan2(y, x)) @ tilt
        return self._pointing(dice)

    def _thumb_first(self, dice: Dice) -> tuple[Array, Array]:
        flex = np.array([20, 30, 15]) * dice.uniform(0, 1.8) + dice.normal(0, 6, (5, 3))
        flex[THUMB] = 0, dice.uniform(-10, 25), dice.uniform(-20, 35)
        pose = self.hand.aim_thumb(self.hand.bent(flex, np.zeros(5)), dice.normal([-70, 95, -45], 13))
        last = self.hand.bones(pose)[TIP_BONES[THUMB], :, :3]
        along, back = last @ self.hand.along[THUMB], last @ self.hand.backs[THUMB]
        level = np.array([along, np.cross(back, along), back])
        return pose, _about(1, dice.uniform(0.15, 0.7)) @ _about(0, dice.uniform(-0.7, 0.5)) @ level

    def _pinching(self, dice: Dice) -> tuple[Array, Array]:
        """Poses from a closed pinch to an open one, and the gap between the pads in each."""
        spare = dice.pick([[35, 85, 40], [20, 90, 45], [10, 65, 35], [0, 35, 15], [-10, 10, 0]]) + dice.normal(
            0, 5, (5, 3)
        )
        arch, straight, poses, gaps = dice.uniform(-10, 12), dice.uniform(0, 20), [], []
        for opened in np.linspace(0, 1, 6):
            spare[INDEX] = (
                np.array([38 + arch + straight / 2, 38 - arch - straight, 12 - straight / 2]) * (1 - opened)
                + np.array([8, 0, 0]) * opened
            )
            spare[THUMB] = np.array([0, 5, 10]) - 18 * opened
            pose = self.hand.bent(spare, np.zeros(5))
            closed = self.hand.tips_of(self.hand.bones(pose))[INDEX] + [-12, -8, 0]
            poses.append(self.hand.aim_thumb(pose, closed + opened * (np.array([-85, 60, -65]) - closed)))
            tips = self.hand.tips_of(self.hand.bones(poses[-1]))
            gaps.append(self._size * np.linalg.norm(tips[INDEX] - tips[THUMB]))
        return np.array(poses), np.maximum.accumulate(gaps)

    def _pinched(self, gap_mm: float, angle_rad: float) -> tuple[Array, Array]:
        place = np.interp(gap_mm, self._pinch_gaps, np.arange(6))
        pose = np.tensordot(np.maximum(1 - abs(np.arange(6) - place), 0), self._pinch_poses, 1)
        tips = self.hand.tips_of(self.hand.bones(pose))
        across = unit(tips[INDEX] - tips[THUMB])
        body = self.hand.joints[5] * 0.15 - tips[INDEX]
        body = unit(body - across * (body @ across))
        level = np.array([across, -body, np.cross(body, across)])
        return pose, _about(2, angle_rad) @ _about(0, -self._pinch_rise) @ level


def choose_grip(dice: Dice, form: str, camera: Array, roll_rad: float, finger: int | None = None) -> Grip:
    """A hand that mostly comes from the bottom of the frame, and whose finger the camera can see."""
    thumbs = 0.24 if form in ("phone", "small") else 0.06
    finger = dice.weighted({THUMB: thumbs, INDEX: 0.96 - thumbs, MIDDLE: 0.04}) if finger is None else finger
    from_below = dice.normal(-np.pi / 2, 1.0 if finger == THUMB else 0.7) - roll_rad
    for _ in range(8):
        grip = Grip(dice, finger, from_below if dice.chance(0.7) else dice.uniform(0, 2 * np.pi))
        if grip.shows_tip(unit(camera[2, :3])):
            break
    return grip
