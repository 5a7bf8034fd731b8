from bisect import bisect_right

import numpy as np

import maeit
from maeit.case import SecretStep
from maeit.studio.assets import Assets, Page
from maeit.studio.chance import Dice
from maeit.studio.directed import DirectedTester
from maeit.studio.recording import film
from maeit.studio.stage import Stage
from tests.drawn import Sketch

SIZE_MM = np.array([66.0, 117.3])


def login(hint, value, hidden):
    return Sketch("Account").words("Welcome back").field(hint, value, hidden).button("Sign in").keyboard()


def typed(video, text, hint, hidden, seed=0):
    """The case of a rendered hand that types the text and then taps the button."""
    sketches = [login(hint, text[:n], hidden) for n in range(len(text) + 1)]
    pictures = [sketch.picture() for sketch in [*sketches, Sketch("Inbox").words("No messages")]]
    dice = Dice(seed)
    stage = Stage(dice, Assets(), Page(pictures[0], "phone", (0, 0), np.zeros((0, 4))), (448, 736), 0.85, SIZE_MM)
    tester, lifts_s = DirectedTester(dice, stage.grip, SIZE_MM), []
    for name in [*text, "Sign in"]:
        lifts_s.append(tester.tap((np.array(sketches[0].at(name)) - 0.5) * SIZE_MM)[-1].end_s)
        tester.look(0.2)
    film(video, dice, stage, tester.leave(), lambda time_s: pictures[bisect_right(lifts_s, time_s)], 30)
    return maeit.extract(video)


def test_a_filmed_password_becomes_a_secret(tmp_path):
    case = typed(tmp_path / "a.mp4", "fjord", "Password", hidden=True)
    secret, button = case.steps
    assert isinstance(secret, SecretStep) and (secret.name, button.target.text) == ("PASSWORD", "Sign in")
    assert not [e for screen in case.screens for e in screen.elements if e.text in list("fjord")]
