import numpy as np
import pytest

from maeit import boxes, engine
from maeit.geometry import size_of
from maeit.panel.alphabet import FACE_PX, TOKENS
from maeit.panel.reading import read_panel
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.keypads import Keypad, render_keypad
from maeit.studio.legends import Legends
from maeit.training.panel_samples import scene_crop, tokens_of


@pytest.fixture(scope="module")
def keypads():
    legends = Legends()
    return [render_keypad(Dice(9, number), legends, Assets()) for number in range(6)]


def test_rendered_keys_lie_in_their_picture_and_are_found_there(keypads):
    found = []
    for keypad in keypads:
        assert (boxes.within(keypad.boxes, [0, 0, *size_of(keypad.image)]) == 1).all()
        assert {token for label in keypad.labels for token in label} <= set(TOKENS)
        seen = np.reshape([button.box for button in read_panel(keypad.image)], (-1, 4))
        found += [(boxes.iou(box, seen) > 0.5).any() for box in keypad.boxes]
    assert np.mean(found) > 0.8


def test_the_shipped_label_network_answers_in_todays_tokens():
    assert engine.run("button-labels", np.zeros((FACE_PX, FACE_PX, 3), np.uint8)).shape[1] == len(TOKENS)


@pytest.mark.parametrize(
    ("label", "tokens"),
    [("B12", "B 1 2"), ("s1", "star 1"), ("call", "phone"), ("empty", ""), ("text_stop", "words"), ("blur", "unknown")],
)
def test_the_data_sets_names_become_tokens(label, tokens):
    assert tokens_of(label) == tuple(tokens.split())


@pytest.mark.parametrize("seed", range(8))
def test_a_box_follows_its_button_into_a_crop(seed):
    image = np.zeros((90, 90, 3), np.uint8)
    image[30:50, 25:55] = 255
    crop, (box,) = scene_crop(Keypad(image, np.array([[25.0, 30, 55, 50]]), [()]), Dice(seed))
    inside = boxes.crop(crop, boxes.padded(box, -0.1 * boxes.size(box)))
    assert np.ptp(inside[..., 0]) < 10 < np.ptp(boxes.crop(crop, boxes.padded(box, 4))[..., 0])
