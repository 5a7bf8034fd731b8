"""Scores extracted cases against labelled recordings."""

from maeit.evaluation.labels import Labels, LabelStep, find_labels, load_labels
from maeit.evaluation.matching import Matching, Pair, match_steps
from maeit.evaluation.report import RecordingResult, Report, evaluate

__all__ = [
    "LabelStep",
    "Labels",
    "Matching",
    "Pair",
    "RecordingResult",
    "Report",
    "evaluate",
    "find_labels",
    "load_labels",
    "match_steps",
]
