"""Cuts the studio's rigged right hand out of the Anny body model (CC0 meshes)."""

from pathlib import Path

import anny
import cv2
import numpy as np
import torch
from scipy import sparse

from maeit.arrays import Array

SHAPES = 12
FINGER_BONES = [f"finger{finger}-{joint}.R" for finger in range(1, 6) for joint in range(1, 4)]


def export_hands(path: Path, seed: int = 0) -> None:
    """Writes hands in mm: the wrist at the origin, the fingers along +y, the back of the hand up (+z)."""
    body = anny.Anny(local_changes="default", skinning_method="lbs").to(dtype=torch.float32)
    bones = {label: i for i, label in enumerate(body.bone_labels)}
    skin = np.zeros((len(body.vertex_bone_weights), len(bones)))
    np.add.at(skin, (np.arange(len(skin))[:, None], body.vertex_bone_indices.numpy()), body.vertex_bone_weights.numpy())
    groups = [
        ["lowerarm01.R", "lowerarm02.R"],
        ["wrist.R", *(f"metacarpal{i}.R" for i in range(1, 5))],
        *([bone] for bone in FINGER_BONES),
    ]
    weights = np.stack([skin[:, [bones[b] for b in group]].sum(1) for group in groups], 1)
    all_faces = body.faces.numpy()
    kept, faces = np.unique(all_faces[(weights.sum(1) > 0.3)[all_faces].all(1)], return_inverse=True)
    smooth, faces = _subdivide(faces.reshape(-1, 3), len(kept))

    nails = cv2.imread(str(Path(anny.__file__).parent / "data/mpfb2/textures/mpfb_fingernails.jpg"), 0)
    u, v = body.texture_coordinates.numpy()[body.face_texture_coordinate_indices.numpy().ravel()].T
    nail = np.zeros(len(skin))
    nail[all_faces.ravel()] = nails[((1 - v) * (len(nails) - 1)).astype(int), (u * (nails.shape[1] - 1)).astype(int)]

    rng = np.random.default_rng(seed)
    vertices, joints = [], []
    for _ in range(SHAPES):
        build = {name: rng.uniform(0.1, 0.9) for name in body.phenotype_labels} | {"age": rng.uniform(0.6, 1)}
        fingers = {f"r-hand-fingers-{name}-incr": rng.uniform(-0.6, 0.8) for name in ("length", "diameter")}
        rest = body(phenotype_kwargs=build, local_changes_kwargs=fingers)
        heads = rest["rest_bone_heads"][0].numpy()[[bones[b] for b in ["wrist.R", "wrist.R", *FINGER_BONES]]]
        wrist, index, middle, little = heads[[1, 5, 8, 14]]
        ahead = (middle - wrist) / np.linalg.norm(middle - wrist)
        back = np.cross(little - index, ahead)
        back /= np.linalg.norm(back)
        to_hand = np.stack([np.cross(ahead, back), ahead, back], 1) * 98 / np.linalg.norm(middle - wrist)
        vertices.append((smooth @ rest["rest_vertices"][0].numpy()[kept] - wrist) @ to_hand)
        joints.append((heads - wrist) @ to_hand)
    weights = smooth @ (weights / weights.sum(1, keepdims=True).clip(1e-6))[kept]
    np.savez_compressed(
        path,
        vertices=np.array(vertices, np.float16),
        joints=np.array(joints, np.float32),
        faces=faces.astype(np.uint16),
        weights=np.float16(weights),
        nail=np.float16(smooth @ nail[kept] / 255),
    )


def _subdivide(faces: Array, count: int) -> tuple[sparse.csr_array, Array]:
    """One round of Loop subdivision: the matrix from old vertex values to new, and the new faces."""
    sides = np.sort(np.stack([faces, np.roll(faces, -1, 1)], -1).reshape(-1, 2), 1)
    edges, edge_of = np.unique(sides, axis=0, return_inverse=True)
    rows = np.concatenate([np.arange(count), edges[:, 0], edges[:, 1], *[count + edge_of] * 3])
    columns = np.concatenate([np.arange(count), edges[:, 1], edges[:, 0], *sides.T, np.roll(faces, -2, 1).ravel()])
    valence = np.bincount(edges.ravel())
    values = np.concatenate([valence * 5 / 3, np.ones(2 * len(edges)), np.repeat([1.5, 1.5, 1], len(sides))])
    matrix = sparse.csr_array((values, (rows, columns)))
    (a, b, c), (ab, bc, ca) = faces.T, (count + edge_of.reshape(-1, 3)).T
    finer = np.array([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]).transpose(2, 0, 1).reshape(-1, 3)
    return sparse.diags_array(1 / matrix.sum(1)) @ matrix, finer
