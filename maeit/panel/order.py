"""Settles doubtful labels by the rest of the panel: numbers run in order, and a label seldom comes twice."""

import re
from collections import defaultdict

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.panel.labels import Odds, is_spelled

_ROUNDS = 4
_NEIGHBOURS = 5
_SETTLED = 0.97  # a label that is this likely is left as it was read
_SAME_STEP = 0.25  # two steps between buttons are alike if they differ by this share of their length
_LONGEST_STEP = 12  # in floors
_IN_ORDER, _UNSEEN = 30.0, 0.005  # the odds on a number that fits, and its probability where it was not read at all
_TWICE = 0.15  # the odds on a label that another button has


def in_context(placed: Array, odds: list[Odds]) -> list[Odds]:
    """Each button's odds, given the others'."""
    if len(odds) < 2:
        return odds
    centres = boxes.centre(placed)
    nearest = np.linalg.norm(centres[:, None] - centres, axis=2).argsort(1)[:, 1 : _NEIGHBOURS + 1]
    pairs = np.array([(i, j) for i, others in enumerate(nearest) for j in others])
    steps = centres[pairs[:, 0]] - centres[pairs[:, 1]]
    beliefs = list(odds)
    for _ in range(_ROUNDS):
        numbers = np.array([_number(belief) for belief in beliefs])
        for i, own in enumerate(odds):
            if max(own.values()) > _SETTLED:
                continue
            fitting = _fitting(i, pairs, steps, numbers)
            weighed = dict.fromkeys(fitting, _UNSEEN) | {
                label: p + _UNSEEN * (label in fitting) for label, p in own.items()
            }
            for label in filter(is_spelled, weighed):
                taken = max(belief.get(label, 0) for j, belief in enumerate(beliefs) if j != i)
                weighed[label] *= (1 + _IN_ORDER * fitting.get(label, 0)) * (1 - (1 - _TWICE) * taken)
            total = sum(weighed.values())
            beliefs[i] = {label: weight / total for label, weight in weighed.items()}
            numbers[i] = _number(beliefs[i])
    return beliefs


def _number(odds: Odds) -> tuple[int, float]:
    """The likeliest whole number, and its probability."""
    numbers = ((int(label), p) for label, p in odds.items() if re.fullmatch(r"-?[0-9]{1,3}", label))
    return max(numbers, key=lambda number: number[1], default=(0, 0.0))


def _fitting(button: int, pairs: Array, steps: Array, numbers: Array) -> Odds:
    """The step from a neighbour to this button should add what the same step adds elsewhere on the panel."""
    values, sure = numbers.T
    adds, others = values[pairs[:, 0]] - values[pairs[:, 1]], (pairs != button).all(1)
    known = sure[pairs].prod(1) ** 2 * others * (adds != 0) * (np.abs(adds) <= _LONGEST_STEP)
    votes: Odds = defaultdict(float)
    for own in np.flatnonzero(pairs[:, 0] == button):
        neighbour = pairs[own, 1]
        alike = known * (np.linalg.norm(steps - steps[own], axis=1) < _SAME_STEP * np.linalg.norm(steps[own]))
        shares = alike * sure[neighbour] ** 2 / (alike.sum() + 0.5)
        for pair in np.flatnonzero(shares > 0.005):
            votes[str(int(values[neighbour] + adds[pair]))] += shares[pair]
    total = max(sum(votes.values()), 1)
    return {label: vote / total for label, vote in votes.items()}
