"""Lists and grids: their whole extent, and those that only repetition shows."""

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.nodes import INSIDE, Node, in_reading_order


def united(nodes: list[Node]) -> list[Node]:
    """A list longer than the network's sight comes in overlapping pieces, and may stop short of its last rows."""
    lists: list[Node] = []
    for node in sorted((n for n in nodes if n.kind in ("list", "grid")), key=lambda node: node.box[1]):
        if home := next((other for other in lists if _continues(other.box, node.box, 0)), None):
            home.box, home.kind = boxes.around([home.box, node.box]), max(home, node, key=lambda n: n.score).kind
        else:
            lists.append(node)
    for home in lists:
        rows = sorted((n.box for n in nodes if n.role == "row"), key=lambda box: boxes.gap(box, home.box)[1])
        for row in rows:
            if boxes.within(row, home.box) < INSIDE and _continues(home.box, row, 0.3 * boxes.size(row)[1]):
                home.box[1::2] = boxes.around([home.box, row])[1::2]
    return lists + [node for node in nodes if node.kind not in ("list", "grid")]


def _continues(a: Array, b: Array, slack: float) -> bool:
    return bool(
        boxes.gap(a, b)[1] <= slack and boxes.size(boxes.common(a, b))[0] > 0.65 * boxes.size([a, b])[:, 0].max()
    )


def gather_repeats(node: Node) -> None:
    """Rows of one width that follow each other are a list. Things of one size in rows and columns are a grid."""
    runs: list[list[Node]] = []
    for item in (child for child in node.children if child.role == "row" or child.kind in ("image", "button")):
        size = boxes.size(item.box)
        for run in runs:
            misfit = np.abs(np.log(boxes.size(run[0].box).clip(1) / size.clip(1)))[: 1 if item.role == "row" else 2]
            near = (boxes.gap([other.box for other in run], item.box) < size * 0.8).all(1).any()
            if (run[0].kind, run[0].role) == (item.kind, item.role) and misfit.max() < 0.25 and near:
                run.append(item)
                break
        else:
            runs.append([item])
    for run in runs:
        box = boxes.around([item.box for item in run])
        across, down = boxes.size(box) > 1.6 * boxes.size(run[0].box)
        if run[0].role != "key" and (
            len(run) >= 4 if across and down else len(run) >= 3 and down and run[0].role == "row"
        ):
            node.children[node.children.index(run[0])] = Node(
                "grid" if across else "list", None, box, 1.0, children=run
            )
            node.children = [child for child in node.children if child not in run]


def fill_view(root: Node) -> None:
    """A list's view takes in the blank below its items. A blank under an app's bar is a list with no items yet."""
    width, height = root.box[2:]
    floating = [n for n in root.children if n.kind != "text" and n.box[0] > 0.7 * width and n.box[1] > 0.6 * height]
    fixed = [node for node in root.children if node not in floating or node.box[1] > 0.9 * height]
    for view in (node for node in fixed if node.kind in ("list", "grid") and boxes.size(node.box)[0] > 0.7 * width):
        floor = min((node.box[1] for node in fixed if node is not view and node.box[3] > view.box[3]), default=height)
        view.box[3] = floor if floor > 0.85 * height else view.box[3]
    bar = [node for node in fixed if 0.04 * height < boxes.centre(node.box)[1] and node.box[3] < 0.25 * height]
    body = [node for node in fixed if node.box[3] >= 0.25 * height and node.box[1] < 0.8 * height]
    notice = all(node.kind in ("text", "image") for node in body) and sum(len(node.text or "") for node in body) < 40
    if notice and any(node.text for node in bar) and not any(node.kind in ("list", "grid", "input") for node in bar):
        floor = min((node.box[1] for node in fixed if node.box[1] >= 0.8 * height), default=height)
        view = Node("list", None, np.array([0, max(node.box[3] for node in bar), width, floor]), 1.0, children=body)
        if sum(boxes.area(node.box) for node in body) < 0.15 * boxes.area(view.box):
            root.children = in_reading_order([view, *(node for node in root.children if node not in body)])
