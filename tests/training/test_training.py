"""Making examples needs no torch. The tests that train run where the train extra is installed."""

import numpy as np
import pytest

from maeit import engine
from maeit.errors import InputError
from maeit.gestures.touches import ACTIVE, KINDS, find_pieces, kind_of
from maeit.photo import read_photo
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.training.examples import recorded_examples, sketched_examples


@pytest.fixture(scope="module")
def examples():
    return [example for seed in range(900_000, 900_006) for example in sketched_examples(Assets(), seed)]


def test_a_recording_is_observed_once_and_its_steps_go_to_the_finger(sample, sample_labels, tmp_path, monkeypatch):
    first = recorded_examples(tmp_path, sample.with_suffix(".json"))
    monkeypatch.setenv("MAEIT_WEIGHTS", "nowhere")
    for found in (first, recorded_examples(tmp_path, sample.with_suffix(".json"))):
        assert sorted(step.start_s for example in found for step in example.steps) == [
            s.start_s for s in sample_labels.steps
        ]


def test_targets_mark_each_step_with_its_kind(examples):
    assert sum(len(example.steps) for example in examples) > 30
    for example in examples:
        targets = example.targets()
        for step in example.steps:
            middle = abs(example.signals.times_s - (step.start_s + step.end_s) / 2).argmin()
            assert (targets[ACTIVE, middle], KINDS[int(targets[4, middle])]) == (1, kind_of(step.gesture))


def test_the_shipped_touch_network_proposes_the_steps_of_unseen_sketches(examples):
    """Fails when the signals change meaning and the networks are not trained again."""
    found = []
    for example in examples:
        pieces = [piece for piece in find_pieces(example.signals) if piece.contact > 0.5]
        found += [any(abs(piece.start_s - step.start_s) < 0.15 for piece in pieces) for step in example.steps]
    assert np.mean(found) > 0.85


def test_both_gesture_networks_learn_from_examples_and_export(examples, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from maeit.training.clips import cut_clips, train_clips
    from maeit.training.gesture_networks import ClipClassifier, TouchNetwork
    from maeit.training.touches import export_touches, train_touches

    clips = [clip for example in examples[:4] for clip in cut_clips(example, Dice(0))]
    train_clips(ClipClassifier(4), clips, tmp_path / "clips.pt", 2, 0, 5)
    train_touches(TouchNetwork(), examples, tmp_path / "member.pt", 80, 0, 5)
    export_touches([tmp_path / "member.pt"], tmp_path / "touches.onnx")
    monkeypatch.setenv("MAEIT_WEIGHTS", str(tmp_path))
    assert engine.run("clips", *clips[0][:2]).shape == (8,)
    beliefs = np.concatenate([engine.run("touches", example.signals.values)[ACTIVE] for example in examples])
    truth = np.concatenate([example.targets()[ACTIVE] for example in examples])
    assert np.corrcoef(beliefs, truth)[0, 1] > 0.3


def test_an_unreadable_picture_is_still_bad_input_once_the_training_libraries_are_loaded(tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("maeit.training.frame_networks")
    (tmp_path / "notes.jpg").write_text("my notes")
    with pytest.raises(InputError, match="not an image"):
        read_photo(tmp_path / "notes.jpg")


def test_training_resumes_from_its_checkpoint(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from maeit.training import fitting

    monkeypatch.setattr(fitting, "_SAVE_EVERY_S", 0)
    calls = []

    def course(stop_at):
        network = torch.nn.Linear(1, 1)

        def lesson(_):
            calls.append(1)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            return {"miss": (network.bias - 3).square().sum()}

        return fitting.Course(tmp_path / "line.pt", network, lesson, 0.3)

    with pytest.raises(KeyboardInterrupt):
        fitting.fit([course(151)], 200, 0)
    fitting.fit([course(None)], 200, 0)
    assert len(calls) == 201
    assert torch.load(tmp_path / "line.pt")["bias"].item() == pytest.approx(3, abs=0.1)
    assert [path.name for path in tmp_path.iterdir()] == ["line.pt"]


def test_an_exported_network_answers_as_it_did_in_training_at_another_size(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from maeit.training.export import FromImage, export
    from maeit.training.frame_networks import Detector

    network, image = FromImage(Detector()).eval(), np.random.default_rng(0).integers(0, 256, (96, 160, 3), np.uint8)
    export(network, tmp_path / "detector.onnx", {"image": torch.zeros(1, 64, 64, 3, dtype=torch.uint8)}, [1, 2])
    monkeypatch.setenv("MAEIT_WEIGHTS", str(tmp_path))
    assert engine.run("detector", image) == pytest.approx(
        network(torch.tensor(image[None]))[0].detach().numpy(), abs=0.2
    )
