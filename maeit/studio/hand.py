"""A rigged right hand. Lengths are in mm: the wrist at the origin, the fingers along +y, the back up (+z)."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from maeit.arrays import Array
from maeit.geometry import unit
from maeit.studio.raster import chain, deform

FOREARM, THUMB, INDEX, MIDDLE, RING, LITTLE = 0, 0, 1, 2, 3, 4
PARENTS = np.array(
    [-1, -1] + [1 if joint == 0 else 1 + 3 * finger + joint for finger in range(5) for joint in range(3)]
)
TIP_BONES = np.arange(4, 17, 3)
TIP_RADIUS_MM = 6.0


@dataclass(frozen=True, eq=False)
class Hand:
    """A pose is a rotation vector for each of the 17 bones: forearm, palm, then three a finger."""

    vertices: Array
    normals: Array
    faces: Array
    joints: Array
    bone_ids: Array
    weights: Array
    nail: Array
    tips: Array  # the centre of the ball that ends each finger
    along: Array  # the direction of each finger's last bone
    backs: Array  # the direction in which each nail faces

    def bent(self, flex_deg: Array, spread_deg: Array) -> Array:
        """The pose with each finger's three joints (5 x 3) flexed, and the fingers (5) swung sideways."""
        pose = np.zeros((17, 3))
        pose[2:] = (np.radians(flex_deg)[..., None] * np.cross(self.backs, self.along)[:, None]).reshape(-1, 3)
        pose[5::3, 2] += np.radians(spread_deg[1:])
        return pose

    def aim_thumb(self, pose: Array, target: Array) -> Array:
        """The pose with the whole thumb swung to point at the target."""
        aimed = pose.copy()
        aimed[2] = 0
        now, wanted = unit(np.array([self.tips_of(self.bones(aimed))[THUMB], target]) - self.joints[2])
        aimed[2] = unit(np.cross(now, wanted)) * np.arccos(np.clip(now @ wanted, -1, 1))
        return aimed

    def bones(self, pose: Array) -> Array:
        return chain(pose, self.joints, PARENTS)

    def tips_of(self, bones: Array) -> Array:
        return np.einsum("bij,bj->bi", bones[TIP_BONES, :, :3], self.tips) + bones[TIP_BONES, :, 3]

    def joints_of(self, bones: Array) -> Array:
        return np.einsum("bij,bj->bi", bones[:, :, :3], self.joints) + bones[:, :, 3]

    def surface(self, bones: Array) -> tuple[Array, Array]:
        return deform(self.vertices, self.normals, self.bone_ids, self.weights, bones.astype(np.float32))


@cache
def hands() -> list[Hand]:
    with np.load(Path(__file__).with_name("hands.npz")) as stored:
        faces, nail, skin = (
            stored["faces"].astype(np.int32),
            stored["nail"].astype("f4"),
            stored["weights"].astype("f4"),
        )
        shapes = list(zip(stored["vertices"].astype("f4"), stored["joints"].astype(float), strict=True))
    bone_ids = np.argsort(-skin, 1)[:, :3].astype(np.int32)
    weights = np.take_along_axis(skin, bone_ids, 1)
    weights /= weights.sum(1, keepdims=True)
    rigs = []
    for vertices, joints in shapes:
        a, b, c = vertices[faces].transpose(1, 0, 2)
        normals = np.zeros_like(vertices)
        np.add.at(normals, faces, np.cross(b - a, c - a)[:, None])
        normals = unit(normals)
        tips, along, backs = np.zeros((3, 5, 3))
        for finger, bone in enumerate(TIP_BONES):
            own = bone_ids[:, 0] == bone
            reach = np.linalg.norm(vertices[own] - joints[bone], axis=1)
            end = vertices[own][reach > reach.max() - 9].mean(0)
            along[finger] = unit(end - joints[bone])
            tips[finger] = joints[bone] + along[finger] * (reach.max() - TIP_RADIUS_MM)
            back = normals[own & (nail > 0.5)].mean(0)
            backs[finger] = unit(back - along[finger] * (back @ along[finger]))
        vertices[:, 1] *= 1 + np.clip(-vertices[:, 1] / 200 - 0.4, 0, 2)  # a long arm, whose end stays out of sight
        rigs.append(Hand(vertices, normals, faces, joints, bone_ids, weights, nail, tips, along, backs))
    return rigs
