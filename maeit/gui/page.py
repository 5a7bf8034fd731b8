"""A picture of a display together with its element tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.case import CONTAINERS, Case, Element, Screen
from maeit.geometry import size_of
from maeit.gui.dialogs import dims_the_rest
from maeit.gui.difference import difference
from maeit.gui.wording import bare, flowing

SIDES = {"left": (0, -1), "right": (0, 1), "above": (1, -1), "below": (1, 1)}  # the axis, and the way along it


@dataclass(frozen=True, eq=False)
class Page:
    image: Image
    elements: Sequence[Element]
    seen: Array | None = None  # true in the pixels that are known; None if all are

    @classmethod
    def of(cls, case: Case, screen: Screen) -> "Page":
        if screen.picture is None:
            aspect = next((device.aspect for device in case.devices if device.aspect), 0.5)
            blank = np.zeros((256, max(round(256 * aspect), 1), 3), np.uint8)
            return cls(blank, screen.elements, np.zeros(blank.shape[:2], bool))
        rgba = case.pictures.rgba(screen.picture)
        return cls(np.ascontiguousarray(rgba[..., :3]), screen.elements, rgba[..., 3] > 127)

    @cached_property
    def extent(self) -> Array:
        """Multiplies a box in shares into one in pixels."""
        return np.tile(size_of(self.image), 2)

    @cached_property
    def boxes_px(self) -> Array:
        return np.reshape([element.box for element in self.elements], (-1, 4)) * self.extent

    @cached_property
    def leaves(self) -> list[int]:
        return [i for i, element in enumerate(self.elements) if element.kind not in CONTAINERS]

    @cached_property
    def texts(self) -> list[str]:
        return [text for i in self.leaves if (text := self.text(i))]

    @cached_property
    def line_px(self) -> float:
        """The usual height of a line of text: a ruler that means the same on every device."""
        heights = [self.type_px(i) for i in self.leaves if self.elements[i].text]
        return max(float(np.median(heights)) if len(heights) > 2 else np.sqrt(self.extent[:2].prod()) / 26, 1)

    def count(self, text: str) -> int:
        """How many elements have these words, as a line of theirs at least."""
        lines = (
            {bare(line) for line in [element.text, *element.text.split("\n")]}
            for element in self.elements
            if element.text
        )
        return sum(bare(text) in own for own in lines)

    def type_px(self, index: int) -> float:
        element = self.elements[index]
        return float(
            boxes.size(self.extent * (element.label_box or element.box))[1] / len((element.text or "").split("\n"))
        )

    @property
    def known(self) -> Array:
        return np.ones(self.image.shape[:2], bool) if self.seen is None else self.seen

    @property
    def rgba(self) -> Array:
        return np.dstack([self.image, np.uint8(self.known) * 255])

    def changes_to(self, later: "Page") -> Array:
        """For two pictures of one size: a small map of where they differ, as far as both are known."""
        return difference(self.image, later.image, self.known & later.known)

    def thumbnail(self) -> "Page":
        small = [
            cv2.resize(picture, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)
            for picture in (self.image, np.uint8(self.known))
        ]
        return Page(small[0], self.elements, small[1] > 0)

    def with_element(self, index: int, **update: object) -> "Page":
        elements = list(self.elements)
        elements[index] = elements[index].model_copy(update=update)
        return Page(self.image, elements, self.seen)

    def without(self, places: Sequence[Array], spared: Sequence[ArrayLike]) -> "Page":
        """The page with nothing known in these boxes, which are in shares, but for the elements with a `spared` box."""
        seen = self.known.copy()
        for place in places:
            boxes.crop(seen, place * self.extent)[:] = False
        for box in spared:
            boxes.crop(seen, self.extent * box)[:] = boxes.crop(self.known, self.extent * box)
        gone = {
            i
            for i in self.leaves
            if self.elements[i].box not in spared and boxes.within(self.elements[i].box, places).max() > 0.3
        }
        gone |= {i for i in range(len(self.elements)) if gone.issuperset(self.below(i))}
        index: dict[int | None, int] = {
            old: new for new, old in enumerate(i for i in range(len(self.elements)) if i not in gone)
        }
        kept = [
            self.elements[i].model_copy(update={"parent": index.get(self.elements[i].parent)})
            for i in index
            if i is not None
        ]
        return Page(np.where(seen[..., None], self.image, np.uint8(128)), kept, seen)

    def text(self, index: int) -> str | None:
        text = self.elements[index].text
        return flowing(text) if text else None

    def share_seen(self, box_px: Array) -> float:
        return 1.0 if self.seen is None else float(boxes.crop(self.seen, box_px).mean())

    @cached_property
    def modal(self) -> Array | None:
        """The box, in pixels, of a dialog that dims all round it."""
        dialogs = (box for box, element in zip(self.boxes_px, self.elements, strict=True) if element.role == "dialog")
        return next((box for box in dialogs if dims_the_rest(self.image, box, 2 * self.line_px)), None)

    def in_front(self, box_px: Array) -> bool:
        """Whether the box can be touched, as far as a dialog goes."""
        return self.modal is None or bool(boxes.holds(boxes.padded(self.modal, self.line_px / 2), boxes.centre(box_px)))

    def children(self, index: int | None) -> list[int]:
        return [i for i, element in enumerate(self.elements) if element.parent == index]

    def ancestors(self, index: int) -> Iterator[int]:
        """From the parent upwards."""
        while (parent := self.elements[index].parent) is not None:
            yield (index := parent)

    def below(self, index: int) -> list[int]:
        """The leaves that an element holds, or the element if it is one."""
        return [leaf for leaf in self.leaves if leaf == index or index in self.ancestors(leaf)]

    def path(self, index: int) -> str:
        """Such as "list/row 3/toggle"."""
        steps = []
        for i in (index, *self.ancestors(index)):
            alike = [j for j in self.children(self.elements[i].parent) if self.name(j) == self.name(i)]
            steps.append(f"{self.name(i)} {alike.index(i) + 1}" if len(alike) > 1 else self.name(i))
        return "/".join(reversed(steps))

    def name(self, index: int) -> str:
        element = self.elements[index]
        return element.kind if element.role in (None, "masked") else element.role

    def neighbour(self, index: int, side: str) -> int | None:
        """The nearest text on that side, level with the element."""
        (axis, way), box = SIDES[side], self.boxes_px[index]
        gaps = boxes.gap(self.boxes_px, box)
        ahead = way * (boxes.centre(self.boxes_px) - boxes.centre(box))[:, axis] > boxes.size(box)[axis] / 2
        level = np.flatnonzero(ahead & (gaps[:, 1 - axis] == 0)).tolist()
        return min((i for i in level if self.elements[i].text), key=lambda i: gaps[i, axis], default=None)

    def companion(self, index: int) -> str | None:
        """The other text that belongs with a leaf: the first in its row, or its caption."""
        element, box = self.elements[index], self.boxes_px[index]
        if element.parent is not None and self.name(element.parent) == "row" and self.label(element.parent):
            if (label := self.label(element.parent)) != self.text(index):
                return label
            return None
        if element.role == "key":
            return None
        reaches = {"toggle": {"right": 2.0, "left": 60.0}, "input": {"left": 3.0, "above": 1.5}}
        for side, lines in reaches.get(element.kind, {} if element.text else {"below": 0.9}).items():
            near = self.neighbour(index, side)
            if near is not None and boxes.gap(self.boxes_px[near], box).max() < lines * self.line_px:
                return self.text(near) if self.elements[near].kind == "text" else None
        return None

    def label(self, index: int) -> str | None:
        """What a person would call it: its own text, its row's first, or the caption that goes with it."""
        element = self.elements[index]
        if element.text or element.kind in ("list", "grid") or element.role in ("key", "keyboard"):
            return self.text(index)
        if element.kind == "group":
            texts = [text for leaf in self.below(index) if (text := self.text(leaf))]
            return next((text for text in texts if sum(map(str.isalpha, text)) > 1), texts[0] if texts else None)
        return self.companion(index)
