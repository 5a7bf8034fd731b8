"""The studio's compiled inner loops. They need no graphics driver, and each process uses one core."""

import numpy as np
from numba import njit

from maeit.arrays import Array

EMPTY_MM = -1e4


@njit(cache=True, fastmath=True)
def chain(turns: Array, joints: Array, parents: Array) -> Array:
    """Each bone's 3 x 4 transform, from rotation vectors about the joints at rest."""
    bones = np.zeros((len(joints), 3, 4))
    local = np.zeros((3, 4))
    for b in range(len(joints)):
        angle = np.sqrt((turns[b] ** 2).sum()) + 1e-9
        axis, cos, sin = turns[b] / angle, np.cos(angle), np.sin(angle)
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            local[i, i] = cos + axis[i] * axis[i] * (1 - cos)
            local[i, j] = axis[i] * axis[j] * (1 - cos) - axis[k] * sin
            local[i, k] = axis[i] * axis[k] * (1 - cos) + axis[j] * sin
            local[i, 3] = joints[b, i] - (local[i, :3] * joints[b]).sum()
        if parents[b] < 0:
            bones[b] = local
        else:
            above = bones[parents[b]]
            for i in range(3):
                bones[b, i] = above[i, 0] * local[0] + above[i, 1] * local[1] + above[i, 2] * local[2]
                bones[b, i, 3] += above[i, 3]
    return bones


@njit(cache=True, fastmath=True)
def deform(vertices: Array, normals: Array, bone_ids: Array, weights: Array, bones: Array) -> tuple[Array, Array]:
    """Linear blend skinning."""
    moved, turned = np.zeros_like(vertices), np.zeros_like(normals)
    for v in range(len(vertices)):
        for k in range(bone_ids.shape[1]):
            b, weight = bone_ids[v, k], weights[v, k]
            if weight > 0:
                for i in range(3):
                    moved[v, i] += weight * bones[b, i, 3]
                    for j in range(3):
                        moved[v, i] += weight * bones[b, i, j] * vertices[v, j]
                        turned[v, i] += weight * bones[b, i, j] * normals[v, j]
    return moved, turned


@njit(cache=True, fastmath=True)
def rasterise(points: Array, faces: Array, camera: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    """Per pixel: the highest face, two of its barycentric weights, and its height."""
    face_at = np.full((height, width), -1, np.int32)
    mix = np.empty((height, width, 2), np.float32)
    top = np.full((height, width), EMPTY_MM, np.float32)
    seen = np.empty((len(points), 3), np.float32)
    for v in range(len(points)):
        for i in range(3):
            seen[v, i] = camera[i, 3]
            for j in range(3):
                seen[v, i] += camera[i, j] * points[v, j]
        seen[v, 0] /= max(seen[v, 2], 0.01)
        seen[v, 1] /= max(seen[v, 2], 0.01)
    for f in range(len(faces)):
        a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
        ax, ay, bx, by, cx, cy = seen[a, 0], seen[a, 1], seen[b, 0], seen[b, 1], seen[c, 0], seen[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < 1e-6 or seen[a, 2] < 0.15:  # flat, or nearly at the lens
            continue
        x0, x1 = max(int(np.ceil(min(ax, bx, cx))), 0), min(int(np.floor(max(ax, bx, cx))), width - 1)
        for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(np.floor(max(ay, by, cy))), height - 1) + 1):
            for x in range(x0, x1 + 1):
                u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                w = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                if u >= -1e-4 and w >= -1e-4 and u + w <= 1.0001:
                    z = points[a, 2] * (1 - u - w) + points[b, 2] * u + points[c, 2] * w
                    if z > top[y, x]:
                        top[y, x], face_at[y, x], mix[y, x, 0], mix[y, x, 1] = z, f, u, w
    return face_at, mix, top


@njit(cache=True, fastmath=True)
def paint_skin(
    face_at: Array, mix: Array, top: Array, nearby: Array, body: Array, faces: Array, values: Array, grain: Array
) -> Array:
    """The hand as premultiplied RGBA, hidden where it is behind the device's body.

    A vertex's values are: lit skin RGB, lit nail RGB, nail, texture u and v, crease depth, grain depth.
    """
    layer = np.zeros((*top.shape, 4), np.uint8)
    at = np.empty(values.shape[1], np.float32)
    wrap = len(grain) - 1
    for y in range(top.shape[0]):
        for x in range(top.shape[1]):
            f = face_at[y, x]
            if f < 0 or (top[y, x] < -3 and body[y, x] > 127):
                continue
            a, b, c, u, w = faces[f, 0], faces[f, 1], faces[f, 2], mix[y, x, 0], mix[y, x, 1]
            for i in range(len(at)):
                at[i] = values[a, i] + u * (values[b, i] - values[a, i]) + w * (values[c, i] - values[a, i])
            nail = min(max((at[6] - 0.3) * 8, 0.0), 1.0)
            cuticle = 0.2 * max(1 - abs(at[6] - 0.3) * 7, 0.0)
            creases = at[9] * grain[int(at[8] * 5) & wrap, int(at[7] * 0.8) & wrap]
            pores = at[10] * grain[int(at[7] * 4) & wrap, int(at[8] * 4) & wrap]
            hollow = min(max(nearby[y, x] - top[y, x], 0.0) * 0.05, 0.5)
            shade = (creases + pores) * (1 - nail) - cuticle - hollow
            for i in range(3):
                colour = (at[i] + nail * (at[3 + i] - at[i])) * (1 + shade * (0.8 + 0.17 * i))
                layer[y, x, i] = min(max(colour, 0.0), 255.0)
            layer[y, x, 3] = 255
    return layer


@njit(cache=True, fastmath=True)
def compose(
    backdrop: Array, body: Array, screen: Array, gloss: Array, cast: Array, hands: Array, on_glass: float
) -> Array:
    """Stacks the layers. `cast` holds the hands' reflection (RGB) and shadow; `on_glass` dims that on the display."""
    out = np.empty(backdrop.shape, np.uint8)
    full = np.float32(1 / 255)
    for y in range(backdrop.shape[0]):
        for x in range(backdrop.shape[1]):
            solid, lit, shadow = body[y, x, 3] * full, screen[y, x, 3] * full, cast[y, x, 3] * full
            light = 1 - shadow * (1 + lit * np.float32(on_glass - 1))
            clear = 1 - hands[y, x, 3] * full
            for i in range(3):
                under = (backdrop[y, x, i] * (1 - solid) + body[y, x, i]) * (1 - lit) + screen[y, x, i] * lit
                shine = (gloss[y, x, i] + cast[y, x, i] * solid) * (1 - under * full * np.float32(0.8))
                out[y, x, i] = min((under + shine) * light * clear + hands[y, x, i], np.float32(255))
    return out
