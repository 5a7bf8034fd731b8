"""Joins the gestures of a recording to its screens: targets, expectations, typing, and the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep, Screen, SecretStep, Target, encode_picture
from maeit.case.fields import middle
from maeit.geometry import UNIT_SQUARE, homography, unit
from maeit.gestures.tracks import Plane
from maeit.gui.clean import Cleaner
from maeit.gui.expectations import expectation
from maeit.gui.graph import Nodes
from maeit.gui.keyboard import keyboard_box
from maeit.gui.page import Page
from maeit.gui.reading import read_pages
from maeit.gui.snapping import aimed
from maeit.gui.targets import Contact, describe
from maeit.gui.typed import Run, find_runs, secret_places
from maeit.scene.sighting import Sighting

_BEFORE_TOUCH_S = 0.05  # what changes later than this before a touch-down may be the touch's doing
_PAGES_HELD = 40  # at a time, unless a text is being typed
_LAST_ANSWER_S = 3.0  # the last step is given this long to have its effect


@dataclass
class Joiner:
    """Gathers the screens and the pictures of one case."""

    screens: list[Screen] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    _nodes: Nodes = field(default_factory=Nodes)
    _stored: Page | None = None
    _runs: int = 0
    _secrets: list[str] = field(default_factory=list)

    def join(
        self, sighting: Sighting, steps: Sequence[GestureStep], exact: bool = False
    ) -> list[GestureStep | SecretStep]:
        """The steps of one sighting, in order of time. `exact` says that a person placed their points."""
        if not steps or not sighting.snapshots:
            return [*steps]
        plane = Plane(sighting)
        contacts, pages = [replace(_contact(plane, step), exact=exact) for step in steps], []
        joined: list[GestureStep | SecretStep] = []
        for n, page in enumerate(_pages(sighting, steps)):
            pages.append(page)
            typing = len(pages) > _PAGES_HELD and any(keyboard_box(recent) is not None for recent in pages[-3:])
            if n == len(steps) or (len(pages) > _PAGES_HELD and not typing):
                part = slice(n + 1 - len(pages), n)
                joined += self.join_pages(steps[part], pages, contacts[part])
                del pages[:-1]
        return joined

    def join_pages(
        self, steps: Sequence[GestureStep], pages: list[Page], contacts: Sequence[Contact]
    ) -> list[GestureStep | SecretStep]:
        """Page n comes before step n, and one more after the last."""
        steps = [aimed(step, contact, pages, n) for n, (step, contact) in enumerate(zip(steps, contacts, strict=True))]
        runs = list(find_runs(steps, pages))
        for run in runs:
            if run.secret:
                _withhold(run, steps, pages)
            elif all(step.direction is None for step in steps[run.first : run.stop]):
                self._runs += 1
                for n in range(run.first, run.stop):
                    steps[n] = steps[n].model_copy(
                        update={"typing": self._runs, "typed": run.text if n == run.first else None}
                    )

        secrets = {run.first: run for run in runs if run.secret}
        joined: list[GestureStep | SecretStep] = []
        n, before = 0, self._store(pages[0], None, False)
        while n < len(steps):
            step, stop = steps[n], secrets[n].stop if n in secrets else n + 1
            after = self._store(pages[stop], (before.node, pages[n]), step.direction not in (None, "left", "right"))
            if n in secrets:
                span: dict[str, Any] = {
                    "start_s": step.start_s,
                    "end_s": steps[stop - 1].end_s,
                    "before": before.id,
                    "after": after.id,
                }
                joined.append(SecretStep(action="secret", name=self._name(secrets[n]), device=step.device, **span))
            else:
                step = step.model_copy(update={"target": self._target(step, pages[n])})
                ends, earlier = (pages[n], pages[stop]), self._nodes.earlier(after.node)
                expect = expectation(
                    step, *ends, after.node, after.node != before.node, Page.changes_to(*ends), earlier
                )
                update = {"expect": expect, "before": before.id, "after": after.id}
                joined.append(step.model_copy(update=update))
            n, before = stop, after
        return joined

    def _store(self, page: Page, last: tuple[str, Page] | None, scrolled: bool) -> Screen:
        if page is self._stored:
            return self.screens[-1]
        self._stored = page
        screen = Screen(
            id=f"s{len(self.screens) + 1}",
            node=self._nodes.name(page, last, scrolled),
            picture=self._picture(page.rgba),
            seen=round(page.share_seen(np.append([0, 0], page.extent[:2])), 2),
            elements=list(page.elements),
        )
        self.screens.append(screen)
        return screen

    def _target(self, step: GestureStep, page: Page) -> Target | None:
        """A page may have been redrawn since the target was chosen, so it is described by its box."""
        shares = [element.box for element in page.elements]
        if step.target is None or step.target.box not in shares:
            return None
        target = describe(page, shares.index(step.target.box), np.array(middle(step.points)))
        return target.model_copy(update={"picture": self._picture(boxes.crop(page.rgba, page.extent * target.box))})

    def _picture(self, rgba: Array) -> str:
        name, self.pictures[name] = encode_picture(rgba)
        return name

    def _name(self, run: Run) -> str:
        self._secrets.append(str(run.secret))
        count = self._secrets.count(str(run.secret))
        return f"{run.secret}_{count}" if count > 1 else str(run.secret)


def _pages(sighting: Sighting, steps: Sequence[GestureStep]) -> Iterator[Page]:
    """One before each step, and one after the last."""
    since = [-np.inf, *(step.end_s for step in steps)]
    until = [*(step.start_s - _BEFORE_TOUCH_S for step in steps), steps[-1].end_s + _LAST_ANSWER_S]
    return read_pages(map(Cleaner(sighting).screen, since, until))


def _contact(plane: Plane, step: GestureStep) -> Contact:
    moments, at = plane.sighting.moments, int(plane.sighting.index_at(step.start_s))
    near = np.arange(max(at - 2, 0), min(at + 3, len(moments)))
    tips = moments["pads"][near, 0, 0]
    along = plane.place(near, tips["view_xy"] + tips["backward"]) - plane.place(near, tips["view_xy"])
    return Contact(plane.size_mm, unit(tips["heat"] @ along), homography(UNIT_SQUARE, moments["corners"][at]))


def _withhold(run: Run, steps: Sequence[GestureStep], pages: list[Page]) -> None:
    """Blanks what could give the secret away on the pages at its ends, but not what the next step touches."""
    places = secret_places(run, pages)
    spared = [step.target.box for step in steps[run.stop : run.stop + 1] if step.target and step.target.box]
    for page, kept in ((pages[run.first], []), (pages[run.stop], spared)):
        blanked = page.without(places, kept)
        pages[:] = [blanked if other is page else other for other in pages]
