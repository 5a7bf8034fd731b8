"""Pairs the steps of a case with the labelled ones, and judges each pair."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from operator import attrgetter
from typing import NamedTuple

from maeit.case import DIRECTIONS, Case, Doubt, GestureStep
from maeit.case.fields import Point, Span, middle
from maeit.evaluation.labels import Labels, LabelStep

TIME_SLACK_S = 0.25  # spans that come this close are the same touch
PRESS_REACH = 0.04  # of the display's diagonal: about a button
STROKE_REACH = 0.1  # of the diagonal: where a stroke starts matters less
LABEL_NOISE_PX = 20  # labels of real footage are no better than this
END_REACH_MM = 10
DURATION_SLACK_S, DURATION_SLACK_SHARE = 0.15, 0.3
ANGLE_SLACK_DEG = 15
SCALE_SLACK_SHARE = 0.25
TEXT_LIKENESS = 0.8


@dataclass(frozen=True)
class Pair:
    """A labelled touch and the step found for it. A measure is None where the labels cannot tell."""

    truth: LabelStep
    step: GestureStep
    labels: Labels

    @property
    def error_percent(self) -> float:
        """How far off the touch-down is, against the display's diagonal."""
        return 100 * self._error_px / self._diagonal_px

    @property
    def error_mm(self) -> float | None:
        return self._apart_mm(self.truth.points, self.step.points)

    @property
    def hit(self) -> bool:
        """The same gesture, direction and number of fingers, in the same place."""
        truth, step, reach_px = self.truth, self.step, STROKE_REACH * self._diagonal_px
        if truth.gesture not in DIRECTIONS:
            reach_px = min(reach_px, max(PRESS_REACH * self._diagonal_px, LABEL_NOISE_PX))
        same = (truth.gesture, truth.direction or step.direction, len(truth.frame_points))
        return same == (step.gesture, step.direction, step.fingers) and self._error_px <= reach_px

    @property
    def on_target(self) -> bool | None:
        if not self.truth.target_box:
            return None
        (x0, y0, x1, y1), (x, y) = self.truth.target_box, self.step.points[0]
        return x0 <= x <= x1 and y0 <= y <= y1

    @property
    def right(self) -> bool:
        return self.hit and self.on_target is not False

    @property
    def text_right(self) -> bool | None:
        wanted, read = essence(self.truth.target_text), essence(self.step.target.text if self.step.target else None)
        return SequenceMatcher(None, wanted, read).ratio() >= TEXT_LIKENESS if wanted else None

    @property
    def shape_right(self) -> bool | None:
        """Whether a hit lasts, ends, turns and zooms enough like the truth to have the same effect."""
        truth, step = self.truth, self.step
        end_error_mm = self._apart_mm(truth.end_points, step.end_points)
        if end_error_mm is None or not self.hit:
            return None
        return (
            end_error_mm <= END_REACH_MM
            and abs(step.duration_s - truth.duration_s)
            <= max(DURATION_SLACK_S, DURATION_SLACK_SHARE * truth.duration_s)
            and (not truth.angle_deg or abs((step.angle_deg or 0) - truth.angle_deg) <= ANGLE_SLACK_DEG)
            and (not truth.scale or abs((step.scale or 0) / truth.scale - 1) <= SCALE_SLACK_SHARE)
        )

    @property
    def _error_px(self) -> float:
        return math.dist(middle(self.truth.frame_points), middle(self.step.frame_points))

    @property
    def _diagonal_px(self) -> float:
        """Without corners, the display is taken to span half the frame."""
        corners = self.labels.screen_corners
        return (math.dist(corners[0], corners[2]) if corners else 0) or math.hypot(*self.labels.frame_size) / 2

    def _apart_mm(self, true: list[Point] | None, found: list[Point]) -> float | None:
        if not true or not self.labels.screen_mm:
            return None
        (x0, y0), (x1, y1), (width_mm, height_mm) = middle(true), middle(found), self.labels.screen_mm
        return math.hypot((x1 - x0) * width_mm, (y1 - y0) * height_mm)


@dataclass(frozen=True)
class Matching:
    """One recording's steps and doubts, less those in ignored spans."""

    pairs: list[Pair]
    missed: list[LabelStep]
    spurious: list[GestureStep]
    doubts: list[Doubt]

    @property
    def wanted(self) -> list[LabelStep]:
        return [pair.truth for pair in self.pairs] + self.missed

    @property
    def found(self) -> list[GestureStep]:
        return [pair.step for pair in self.pairs] + self.spurious


def match_steps(labels: Labels, case: Case | None) -> Matching:
    """The best one-to-one pairing that keeps the order of time. Without a case, every step is missed."""
    by_start = attrgetter("start_s")
    wanted = sorted(labels.steps, key=by_start)
    found = sorted((s for s in (case.gesture_steps if case else ()) if not labels.ignores(s)), key=by_start)
    chosen = _best_chain(_candidates(truth, found, labels) for truth in wanted)
    taken = set(chosen.values())
    return Matching(
        pairs=[Pair(wanted[i], found[j], labels) for i, j in sorted(chosen.items())],
        missed=[truth for i, truth in enumerate(wanted) if i not in chosen],
        spurious=[step for j, step in enumerate(found) if j not in taken],
        doubts=[doubt for doubt in (case.doubts if case else ()) if not labels.ignores(doubt)],
    )


def coincide(truth: Span, span: Span) -> bool:
    return truth.start_s - TIME_SLACK_S <= span.end_s and span.start_s <= truth.end_s + TIME_SLACK_S


def essence(text: str | None) -> str:
    """A text without case, spaces and punctuation, but with a number's sign and decimal mark."""
    marks = re.finditer(r"[^\W_]|(?<=\d)[,.](?=\d)|(?<!\w)-(?=\d)", (text or "").casefold())
    return "".join("." if mark[0] == "," else mark[0] for mark in marks)


def _candidates(truth: LabelStep, found: list[GestureStep], labels: Labels) -> Iterator[tuple[int, float]]:
    """The index and worth of each step that may be this touch: a hit counts threefold, and nearness breaks ties."""
    longest_s = 2 * truth.duration_s + 1.5  # one step over a whole run of touches matches none of them
    first = bisect_left(found, truth.start_s - longest_s - 2 * TIME_SLACK_S, key=attrgetter("start_s"))
    end = bisect_right(found, truth.end_s + TIME_SLACK_S, key=attrgetter("start_s"))
    for j, step in enumerate(found[first:end], first):
        if coincide(truth, step) and step.duration_s <= longest_s:
            yield j, (3 if Pair(truth, step, labels).hit else 1) + 0.1 / (1 + abs(step.start_s - truth.start_s))


class _Link(NamedTuple):
    row: int
    column: int
    total: float
    before: "_Link | None"


def _best_chain(rows: Iterable[Iterable[tuple[int, float]]]) -> dict[int, int]:
    """The cells, as {row: column}, of greatest total worth in which rows and columns both rise."""
    column_of, total_of = attrgetter("column"), attrgetter("total")
    ends = [_Link(-1, -1, 0, None)]  # the chains that no other beats: column and total both rise
    for row, cells in enumerate(rows):
        for column, worth in sorted(cells, reverse=True):  # backwards, so that no chain uses a row twice
            at = bisect_left(ends, column, key=column_of)
            link = _Link(row, column, ends[at - 1].total + worth, ends[at - 1])
            if ends[bisect_right(ends, column, key=column_of) - 1].total < link.total:
                ends[at : bisect_right(ends, link.total, key=total_of)] = [link]
    chain, link = {}, ends[-1]
    while link.before:
        chain[link.row], link = link.column, link.before
    return chain
