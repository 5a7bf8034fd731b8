"""All the gestures in one sighting of a display, and where some may have been missed."""

from maeit.case import Doubt, GestureStep
from maeit.gestures.classifier import judge
from maeit.gestures.doubts import blind_spans, doubt, unexplained_changes
from maeit.gestures.signals import measure
from maeit.gestures.steps import SURE, Verdict, make_step
from maeit.gestures.touches import find_pieces
from maeit.gestures.tracks import find_tracks
from maeit.scene.sighting import Sighting

_TOUCHED, _DOUBTED = 0.6, 0.25  # a false step in a test costs more than a doubt
_LEAST_LIFT_S = 0.08  # nobody lifts, returns and repeats a stroke faster


def recognise(sighting: Sighting, device: str) -> tuple[list[GestureStep], list[Doubt]]:
    pieces = [piece for track in find_tracks(sighting) for piece in find_pieces(measure(track))]
    verdicts = [verdict for piece in pieces if (verdict := Verdict(piece, *judge(piece))).on_display]
    steps: list[GestureStep] = []
    doubts = list(blind_spans(sighting))
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.touched):
        start_s, end_s = verdict.piece.start_s, verdict.piece.end_s
        rivals = [i for i, step in enumerate(steps) if step.start_s < end_s and start_s < step.end_s]
        if verdict.touched > _TOUCHED and not rivals:
            steps.append(make_step(verdict, device))
        elif verdict.touched > SURE and steps[rivals[0]].fingers == 1:
            flag = {"needs_review": True, "review_reason": "another finger seems to touch at the same time"}
            steps[rivals[0]] = steps[rivals[0]].model_copy(update=flag)
        elif verdict.touched > _DOUBTED and not rivals:
            doubts.append(doubt(start_s, end_s, "the finger may have touched"))
    steps = _rejoined(sorted(steps, key=lambda step: step.start_s))
    return steps, [*doubts, *unexplained_changes(sighting, [*steps, *doubts])]


def _rejoined(steps: list[GestureStep]) -> list[GestureStep]:
    """A track can break in mid-gesture. The longer part stands for both, marked for review."""
    kept: list[GestureStep] = []
    for step in steps:
        last = kept[-1] if kept else None
        alike = last and step.direction and (last.gesture, last.direction) == (step.gesture, step.direction)
        if last and alike and step.start_s - last.end_s < _LEAST_LIFT_S:
            flag = {"needs_review": True, "review_reason": "the finger was lost for a moment"}
            kept[-1] = max(last, step, key=lambda part: part.duration_s).model_copy(update=flag)
        else:
            kept.append(step)
    return kept
