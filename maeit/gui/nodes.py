"""The elements of a tree while it is built."""

from dataclasses import dataclass, field

from maeit import boxes
from maeit.arrays import Array
from maeit.case import Kind, Role
from maeit.gui.lines import Line

INSIDE = 0.7  # the share of a child that lies in its parent


@dataclass(eq=False)
class Node:
    kind: Kind
    role: Role | None
    box: Array
    score: float
    text: str | None = None
    confidence: float = 1.0  # in the text
    label_box: Array | None = None
    last_line: Line | None = None
    children: list["Node"] = field(default_factory=list)


def in_reading_order(nodes: list[Node]) -> list[Node]:
    bands: list[list[Node]] = []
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
