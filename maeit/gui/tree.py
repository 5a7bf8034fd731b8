"""Nests a screen's parts and lines by containment and repetition."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import CONTAINERS, Element, Kind, Role
from maeit.gui.lines import Line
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
_INSIDE = 0.7  # the share of a child that lies in its parent


@dataclass(eq=False)
class _Node:
    kind: Kind
    role: Role | None
    box: Array
    score: float
    text: str | None = None
    confidence: float = 1.0  # in the text
    label_box: Array | None = None
    last_line: Line | None = None
    children: list["_Node"] = field(default_factory=list)


def build_tree(parts: list[Part], lines: list[Line], size: tuple[int, int]) -> list[Element]:
    """Parents come before their children, and siblings in reading order."""
    nodes = [
        _Node(*_AS[p.kind][:2], p.box.copy(), p.score) for p in parts if p.kind in _AS and p.score > _AS[p.kind][2]
    ]
    nodes = _distinct(nodes)
    texts = [_Node("text", None, line.box, 1.0, line.text or None, line.confidence, last_line=line) for line in lines]
    written = np.reshape([boxes.padded(line.box, 0.15 * line.type_px) for line in lines if line.text], (-1, 4))
    nodes = [node for node in nodes if node.kind != "image" or boxes.within(node.box, written).sum() < 0.6]
    nodes = _absorb(nodes + texts)
    root = _Node("group", None, np.array([0, 0, *size]), 1.0)
    _nest(root, nodes)
    _tidy(root)
    elements: list[Element] = []
    _flatten(root, None, np.tile(size, 2), elements)
    return elements


def _distinct(nodes: list[_Node]) -> list[_Node]:
    """Of two readings of one place, the surer. Only a picture or a container can hold its like."""
    kept: list[_Node] = []
    for node in sorted(nodes, key=lambda node: -node.score):
        if not any(_rivals(node, other) for other in kept):
            kept.append(node)
    return kept


def _rivals(a: _Node, b: _Node) -> bool:
    families = {(n.kind in _CONTROLS, n.role in ("row", "dialog") and n.role, n.kind in CONTAINERS) for n in (a, b)}
    if len(families) > 1 or not boxes.area(boxes.common(a.box, b.box)):
        return False
    small, large = sorted((a, b), key=lambda node: float(boxes.area(node.box)))
    may_hold = (large.kind == "image" and large.role is None and small.role) or large.kind != small.kind == "toggle"
    return bool(boxes.iou(a.box, b.box) > 0.4 or (boxes.within(small.box, large.box) > 0.6 and not may_hold))


def _absorb(nodes: list[_Node]) -> list[_Node]:
    """A control takes in its label. An icon at the end of a field stays: it clears, reveals or searches."""
    gone: set[_Node] = set()
    loose = [node for node in nodes if node.kind in ("text", "image")]
    for control in sorted((n for n in nodes if n.kind in _CONTROLS), key=lambda node: float(boxes.area(node.box))):
        own = [n for n in loose if n not in gone and boxes.within(n.box, control.box) > 0.55]
        if control.role == "slider":  # a caption or a value at its end is no part of it
            for end in (node.box for node in own if node.text):
                side = int(boxes.centre(end)[0] > boxes.centre(control.box)[0])
                control.box[2 * side] = end[2 - 2 * side]
            own = [node for node in own if not node.text]
        words = _in_reading_order([node for node in own if node.text])
        if control.kind == "input" and control.role is None:
            own = [n for n in own if n.kind == "text" or boxes.centre(n.box)[0] < boxes.centre(control.box)[0]]
            control.role = "masked" if any(node.role == "masked" for node in own) else None
        if len(words) > 3 or (control.kind == "toggle" and any(len(word.text or "") > 3 for word in words)):
            gone.add(control)
            continue
        control.text = "\n".join(str(word.text) for word in words) or None
        control.confidence = min((word.confidence for word in words), default=1.0)
        control.label_box = boxes.around([node.box for node in words or own]) if own else None
        gone.update(own)
    return [node for node in nodes if node not in gone]


def _nest(root: _Node, nodes: list[_Node]) -> None:
    rank = {"dialog": 0, "keyboard": 1, None: 1, "row": 2}
    holders = [node for node in nodes if node.kind in CONTAINERS]
    for node in nodes:
        own = rank[node.role] if node.kind in CONTAINERS else 3
        homes = [h for h in holders if rank[h.role] < own and boxes.within(node.box, h.box) > _INSIDE]
        home = max(homes, key=lambda home: (rank[home.role], -float(boxes.area(home.box))), default=root)
        home.children.append(node)


def _tidy(node: _Node) -> None:
    for child in node.children:
        _tidy(child)
    kept = []
    for child in node.children:
        kept += [child] if child.kind not in CONTAINERS or _earns_its_place(child) else child.children
    node.children = _in_reading_order(list(_paragraphs(kept)))
    if node.kind == "group" and node.role in (None, "dialog"):
        _gather_rows(node)
    if node.role == "keyboard":
        for key in node.children:
            key.kind, key.role = "button", "key"


def _earns_its_place(container: _Node) -> bool:
    if container.role == "keyboard":
        return len(container.children) >= 6
    return len(container.children) >= (1 if container.kind == "group" else 2)


def _gather_rows(node: _Node) -> None:
    """Three or more rows of one size that follow each other are a list, or a grid if some lie side by side."""
    runs: list[list[_Node]] = []
    for row in (child for child in node.children if child.role == "row"):
        size = boxes.size(row.box)
        last = runs[-1] if runs else []
        if (
            last
            and abs(boxes.size(last[-1].box)[0] / size[0] - 1) < 0.25
            and (boxes.gap(boxes.around([other.box for other in last]), row.box) < size * 0.8).all()
        ):
            last.append(row)
        else:
            runs.append([row])
    for run in runs:
        if len(run) >= 3:
            box = boxes.around([row.box for row in run])
            kind: Kind = "grid" if (boxes.size(box) > 1.6 * boxes.size(run[0].box)).all() else "list"
            node.children[node.children.index(run[0])] = _Node(kind, None, box, 1.0, children=run)
            node.children = [child for child in node.children if child not in run]


def _paragraphs(nodes: list[_Node]) -> Iterator[_Node]:
    """Joins a line to the one above it where that one wrapped."""
    paragraphs: list[_Node] = []
    for node in sorted(nodes, key=lambda node: node.box[1]):
        line = node.last_line if node.text else None
        above = line and next((p for p in paragraphs if p.last_line and _wraps(p.last_line, line)), None)
        if line and above:
            above.box, above.text = boxes.around([above.box, line.box]), f"{above.text}\n{line.text}"
            above.last_line, above.confidence = line, min(above.confidence, line.confidence)
        else:
            paragraphs += [node] * bool(line)
            yield node


def _wraps(upper: Line, lower: Line) -> bool:
    """A title and its subtitle differ in size or colour, and the items of a menu lie further apart."""
    type_px, shift = max(upper.type_px, lower.type_px), boxes.centre(lower.box) - boxes.centre(upper.box)
    aligned = min(abs(upper.box[0] - lower.box[0]), abs(shift[0])) < 0.5 * type_px
    alike = abs(np.log(upper.type_px / lower.type_px)) < 0.2 and np.abs(upper.ink - lower.ink).max() < 30
    width, next_width = boxes.size([upper.box, lower.box])[:, 0]
    flows = (lower.text[0].islower() or width > 10 * type_px) and next_width < 1.35 * width
    return bool(aligned and alike and 0.5 < shift[1] / type_px < (1.5 if flows else 1.22))


def _in_reading_order(nodes: list[_Node]) -> list[_Node]:
    bands: list[list[_Node]] = []
    for node in sorted(nodes, key=lambda node: node.box[1]):
        first = bands[-1][0].box if bands else None
        level = first is not None and boxes.centre(node.box)[1] < first[3]
        if level and not any(boxes.gap(node.box, other.box)[0] == 0 and other is bands[-1][0] for other in bands[-1]):
            bands[-1].append(node)
        else:
            bands.append([node])
    return [
        node
        for band in bands
        for node in sorted(band, key=lambda node: node.box[0] // max(boxes.size(band[0].box)[1] / 2, 1))
    ]


def _flatten(node: _Node, index: int | None, extent: Array, elements: list[Element]) -> None:
    for child in node.children:
        box, label_box = (
            b if b is None else (b / extent).clip(0, 1).round(4).tolist() for b in (child.box, child.label_box)
        )
        elements.append(
            Element(
                kind=child.kind,
                role=child.role,
                box=box,
                text=child.text,
                confidence=round(child.confidence, 2) if child.text else None,
                label_box=label_box,
                parent=index,
            )
        )
        _flatten(child, len(elements) - 1, extent, elements)
