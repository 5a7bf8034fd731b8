import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit import geometry as g

angles = st.floats(-3, 3)
quads = st.builds(
    lambda angle, skew, size: g.project(
        g.similarity(angle, size, (300, 200)), g.UNIT_SQUARE + np.reshape(skew, (4, 2))
    ),
    angles,
    st.lists(st.floats(-0.1, 0.1), min_size=8, max_size=8),
    st.floats(20, 900),
)


@given(quads, quads)
def test_a_homography_takes_each_corner_to_its_partner(source, target):
    assert g.project(g.homography(source, target), source) == pytest.approx(target, abs=0.02)


@given(quads, st.integers(0, 3))
def test_rolled_corners_are_recognised(quad, turns):
    assert g.turns_between(np.roll(quad, turns, 0), quad) == turns


@given(quads, st.floats(0.01, 0.3))
def test_a_grown_quad_covers_the_original(quad, share):
    assert g.overlap(g.grown(quad, share), quad) == pytest.approx(1, abs=1e-3)
    assert g.diagonal(g.grown(quad, share)) > g.diagonal(quad)


def test_overlap_is_a_share_of_the_smaller_quad():
    assert g.overlap(g.rectangle(0, 0, 10, 10), g.rectangle(5, 0, 100, 100)) == pytest.approx(0.5)
    assert g.overlap(g.rectangle(0, 0, 10, 10), g.rectangle(20, 0, 30, 10)) == 0


@given(angles, st.floats(0.1, 5))
def test_a_similarity_leaves_its_pivot_and_turns_clockwise_as_seen(angle, scale):
    moved = g.project(g.similarity(angle, scale, about=(7, 3)), [[7, 3], [8, 3]])
    assert moved == pytest.approx(np.array([[7, 3], [7 + scale * np.cos(angle), 3 + scale * np.sin(angle)]]))


def test_scaling_maps_the_outer_edges_of_the_pixels():
    edges = g.project(g.scaling(0.25), [[-0.5, -0.5], [99.5, 119.5]])
    assert edges.tolist() == [[-0.5, -0.5], [24.5, 29.5]]
