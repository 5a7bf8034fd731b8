"""What the page is told about a case. The overview stays small, and a step's screens come when it is chosen."""

from typing import Any, TypeAlias

import numpy as np

from maeit import boxes
from maeit.case import Case, GestureStep, SecretStep, Step
from maeit.case.wording import in_words
from maeit.errors import InputError
from maeit.geometry import bounds
from maeit.review import motion
from maeit.review.draft import Draft, Recorded, start_of
from maeit.review.editor import Editor
from maeit.review.footage import CLIP_S
from maeit.review.placing import has_moved, stored_corners
from maeit.review.runs import runs_in

Json: TypeAlias = dict[str, Any]
_MARGIN = 0.1  # round the displays, when the page shows them alone


def overview(editor: Editor) -> Json:
    case = editor.case
    return {
        "revision": editor.revision,
        "unsaved": editor.unsaved,
        "reviewed": editor.reviewed,
        "can_undo": bool(editor.undos),
        "can_redo": bool(editor.redos),
        "no_video": editor.no_video,
        "clip_s": CLIP_S,
        "video": case.source.video,
        "frame_size": case.source.frame_size,
        "duration_s": case.source.duration_s,
        "action_box": _action_box(case),
        "partial": case.partial and case.partial.reason,
        "devices": [device.name for device in case.devices],
        "nodes": [*dict.fromkeys(screen.node for screen in case.screens or ())],
        "rows": _rows(case),
    }


def step_detail(editor: Editor, index: int) -> Json:
    draft = Draft(editor.case, editor.desk)
    step = draft.step(index)
    detail: Json = {"index": index, "step": step.model_dump(mode="json")}
    detail |= _screens(
        draft, *((step.before, step.after) if isinstance(step, Recorded) else _round(draft, index, step))
    )
    detail["device"] = draft.base.device_named(step.device)
    if isinstance(step, GestureStep):
        times, places = motion.track(step, draft.aspect(step))
        run = {} if step.typing is None else runs_in(draft.steps)[step.typing]
        detail |= {
            "track": {"times": times.tolist(), "fingers": places.transpose(1, 0, 2).round(4).tolist()},
            "to_frame": editor.desk.placing.to_frame(draft.base, step.device, step.start_s, look=False).tolist(),
            "moved": has_moved(draft.base, step),
            "run": {"first": min(run), "last": max(run), "typed": run[min(run)].typed} if run else None,
        }
    return detail


def doubt_detail(editor: Editor, index: int) -> Json:
    """With the two screens on which a missed touch can have been made."""
    draft = Draft(editor.case, editor.desk)
    if index >= len(draft.doubts):
        raise InputError("There is no such doubt.")
    gap = draft.gap_at(draft.doubts[index].start_s)
    earlier, later = draft.beside(gap, -1, None), draft.beside(gap, 1, None)
    screens = _screens(
        draft, earlier and earlier[1].before, (later and later[1].before) or (earlier and earlier[1].after)
    )
    return {"doubt": index, "device": draft.base.device_named(None), **screens}


def placings(editor: Editor, time_s: float) -> list[Json]:
    case = editor.case
    names: list[str | None] = [device.name for device in case.devices] or [None]
    return [{"device": name, "to_frame": editor.desk.placing.to_frame(case, name, time_s).tolist()} for name in names]


def graph(editor: Editor) -> Json:
    case, steps = editor.case, dict[tuple[str, str], list[int]]()
    pictures = {screen.node: screen.picture for screen in reversed(case.screens or ())}
    for start, index, end in case.edges:
        steps.setdefault((start, end), []).append(index)
    return {
        "nodes": [{"name": node, "picture": pictures[node]} for node in dict.fromkeys(case.gui_path)],
        "edges": [{"from": start, "to": end, "steps": indices} for (start, end), indices in steps.items()],
    }


def _rows(case: Case) -> list[Json]:
    """The steps in their order, with each doubt before the first step that starts after it."""
    screens, rows, at_s = case.screens_by_id, list[Json](), 0.0
    doubts = [
        {"doubt": index, "kind": "doubt", "start_s": doubt.start_s, "end_s": doubt.end_s, "flag": doubt.reason or "?"}
        for index, doubt in sorted(enumerate(case.doubts), key=lambda pair: -pair[1].start_s)
    ]
    for index, step in enumerate(case.steps):
        start_s = start_of(step)
        while doubts and start_s is not None and start_s > doubts[-1]["start_s"]:  # type: ignore[operator]
            rows.append(doubts.pop())
        row = {"step": index, "words": in_words(step), "start_s": at_s, "end_s": at_s, "untimed": start_s is None}
        if isinstance(step, GestureStep | SecretStep):
            nodes = [screens[name].node if name else None for name in (step.before, step.after)]
            row["leads_to"] = nodes[1] if nodes[0] != nodes[1] else None
            if start_s is not None:
                at_s = step.end_s or start_s
                row |= {"start_s": start_s, "end_s": at_s}
        if isinstance(step, GestureStep):
            flag = (step.review_reason or "it is marked for review") if step.needs_review else None
            rows.append(row | {"kind": step.gesture, "direction": step.direction, "flag": flag})
        else:
            rows.append(row | {"kind": step.action})
    return rows + doubts[::-1]


def _round(draft: Draft, index: int, step: Step) -> tuple[str | None, str | None]:
    """An action has no screens of its own, so it is shown with those of the recorded steps round it."""
    earlier, later = draft.beside(index, -1, step.device), draft.beside(index + 1, 1, step.device)
    return earlier and earlier[1].after, later and later[1].before


def _screens(draft: Draft, before: str | None, after: str | None) -> Json:
    return {"before": before and _screen(draft, before), "after": after and _screen(draft, after)}


def _screen(draft: Draft, name: str) -> Json:
    screen = draft.screens[name]
    page = draft.desk.page(screen)
    return {
        "id": name,
        "node": screen.node,
        "picture": screen.picture if page.known.any() else None,
        "aspect": float(page.extent[0] / page.extent[1]),
        "elements": [
            {"name": page.name(i), "text": page.text(i), "box": element.box, "parent": element.parent}
            for i, element in enumerate(page.elements)
        ],
    }


def _action_box(case: Case) -> list[float]:
    """The part of the frame in which the displays and the touches lie."""
    corners = [stored_corners(case, device.name) for device in case.devices] or [stored_corners(case, None)]
    box = bounds(
        np.vstack([*corners, [point for step in case.gesture_steps for point in step.frame_points] or corners[0]])
    )
    return boxes.common(boxes.padded(box, _MARGIN * boxes.size(box).min()), [0, 0, *case.source.frame_size]).tolist()
