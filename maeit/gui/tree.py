"""Nests a screen's parts and lines by containment and repetition."""

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import CONTAINERS, Element, Kind, Role
from maeit.gui.lines import Line
from maeit.gui.lists import fill_view, gather_repeats, united
from maeit.gui.nodes import INSIDE, Node, in_reading_order
from maeit.gui.paragraphs import paragraphs
from maeit.gui.parts import Part

_AS: dict[str, tuple[Kind, Role | None, float]] = {  # a part's kind and role in the tree, and the score that it needs
    "icon": ("image", "icon", 0.6),
    "image": ("image", None, 0.6),
    "dots": ("text", "masked", 0.6),
    "button": ("button", None, 0.6),
    "key": ("button", "key", 0.5),
    "input": ("input", None, 0.6),
    "slider": ("input", "slider", 0.6),
    "toggle": ("toggle", None, 0.6),
    "row": ("group", "row", 0.55),
    "list": ("list", None, 0.6),
    "grid": ("grid", None, 0.6),
    "keyboard": ("group", "keyboard", 0.6),
    "dialog": ("group", "dialog", 0.8),
}
_CONTROLS = ("button", "input", "toggle")
_SURE_LIST = 0.8  # a list with a lower score needs rows to show for it


def build_tree(parts: list[Part], lines: list[Line], size: tuple[int, int]) -> list[Element]:
    """Parents come before their children, and siblings in reading order."""
    nodes = [Node(*_AS[p.kind][:2], p.box.copy(), p.score) for p in parts if p.kind in _AS and p.score > _AS[p.kind][2]]
    nodes = _distinct(united(nodes))
    texts = [Node("text", None, line.box, 1.0, line.text or None, line.confidence, last_line=line) for line in lines]
    written = np.reshape([boxes.padded(line.box, 0.15 * line.type_px) for line in lines if line.text], (-1, 4))
    nodes = [node for node in nodes if node.kind != "image" or boxes.within(node.box, written).sum() < 0.6]
    nodes = _absorb(nodes + texts)
    root = Node("group", None, np.array([0, 0, *size]), 1.0)
    _nest(root, nodes)
    _tidy(root)
    fill_view(root)
    elements: list[Element] = []
    _flatten(root, None, np.tile(size, 2), elements)
    return elements


def _distinct(nodes: list[Node]) -> list[Node]:
    """Of two readings of one place, the surer. Only a picture or a container can hold its like."""
    kept: list[Node] = []
    for node in sorted(nodes, key=lambda node: -node.score):
        if not any(_rivals(node, other) for other in kept):
            kept.append(node)
    return kept


def _rivals(a: Node, b: Node) -> bool:
    families = {(n.kind in _CONTROLS, n.role in ("row", "dialog") and n.role, n.kind in CONTAINERS) for n in (a, b)}
    if len(families) > 1 or not boxes.area(boxes.common(a.box, b.box)):
        return False
    small, large = sorted((a, b), key=lambda node: float(boxes.area(node.box)))
    may_hold = (large.kind == "image" and large.role is None and small.role) or large.kind != small.kind == "toggle"
    return bool(boxes.iou(a.box, b.box) > 0.4 or (boxes.within(small.box, large.box) > 0.6 and not may_hold))


def _absorb(nodes: list[Node]) -> list[Node]:
    """A control takes in its label. An icon at the end of a field stays: it clears, reveals or searches."""
    gone: set[Node] = set()
    loose = [node for node in nodes if node.kind in ("text", "image")]
    for control in sorted((n for n in nodes if n.kind in _CONTROLS), key=lambda node: float(boxes.area(node.box))):
        own = [n for n in loose if n not in gone and boxes.within(n.box, control.box) > 0.55]
        if control.role == "slider":  # a caption or a value at its end is no part of it
            for end in (node.box for node in own if node.text):
                side = int(boxes.centre(end)[0] > boxes.centre(control.box)[0])
                control.box[2 * side] = end[2 - 2 * side]
            own = [node for node in own if not node.text]
        words = in_reading_order([node for node in own if node.text])
        if control.kind == "input" and control.role is None:
            own = [n for n in own if n.kind == "text" or boxes.centre(n.box)[0] < boxes.centre(control.box)[0]]
            control.role = "masked" if any(node.role == "masked" for node in own) else None
        faces = words or own
        several = len(faces) > 1 and control.kind == "button" and control.role is None and _apart(faces)
        if several or len(words) > 3 or (control.kind == "toggle" and any(len(word.text or "") > 3 for word in words)):
            gone.add(control)
            continue
        control.text = "\n".join(str(word.text) for word in words) or None
        control.confidence = min((word.confidence for word in words), default=1.0)
        control.label_box = boxes.around([node.box for node in words or own]) if own else None
        gone.update(own)
    return [node for node in nodes if node not in gone]


def _apart(labels: list[Node]) -> bool:
    """Labels side by side are neighbouring buttons."""
    return bool(boxes.gap(labels[0].box, labels[1].box)[0] > 0.5 * boxes.size(labels[0].box)[1])


def _nest(root: Node, nodes: list[Node]) -> None:
    rank = {"dialog": 0, "keyboard": 1, None: 1, "row": 2}
    holders = [node for node in nodes if node.kind in CONTAINERS]
    for node in nodes:
        own = rank[node.role] if node.kind in CONTAINERS else 3
        homes = [h for h in holders if rank[h.role] < own and boxes.within(node.box, h.box) > INSIDE]
        home = max(homes, key=lambda home: (rank[home.role], -float(boxes.area(home.box))), default=root)
        home.children.append(node)


def _tidy(node: Node) -> None:
    for child in node.children:
        _tidy(child)
    kept = []
    for child in node.children:
        kept += [child] if child.kind not in CONTAINERS or _earns_its_place(child) else child.children
    node.children = in_reading_order(list(paragraphs(kept)))
    if node.kind == "group" and node.role in (None, "dialog"):
        gather_repeats(node)
    if node.role == "keyboard":
        for key in node.children:
            key.kind, key.role = "button", "key"


def _earns_its_place(container: Node) -> bool:
    if container.role == "keyboard":
        return len(container.children) >= 6
    rows = sum(child.role == "row" for child in container.children)
    return bool(container.children) and (container.kind != "list" or rows > 2 or container.score > _SURE_LIST)


def _flatten(node: Node, index: int | None, extent: Array, elements: list[Element]) -> None:
    for child in node.children:
        element = Element(
            kind=child.kind,
            role=child.role,
            box=in_shares(child.box, extent),
            text=child.text,
            confidence=round(child.confidence, 2) if child.text else None,
            label_box=None if child.label_box is None else in_shares(child.label_box, extent),
            parent=index,
        )
        elements.append(element)
        _flatten(child, len(elements) - 1, extent, elements)


def in_shares(box_px: Array, extent: Array) -> tuple[float, float, float, float]:
    x0, y0, x1, y1 = (box_px / extent).clip(0, 1).round(4).tolist()
    return x0, y0, max(x0, x1), max(y0, y1)
