import csv
import io
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner
from filelock import FileLock

import maeit
from maeit.batch import extract_all
from maeit.batch.summary import Outcome, write_summary
from maeit.batch.workers import Workers
from maeit.case import Case, Pictures, Screen, Source, encode_picture
from maeit.cli import main


@pytest.fixture
def videos(first_swipe, tmp_path):
    folder = tmp_path / "videos"
    (folder / "a b").mkdir(parents=True)
    shutil.copy(first_swipe, folder / "a b" / "one.MP4")
    shutil.copy(first_swipe, folder / "two.mp4")
    (folder / "broken.mov").write_text("my notes")
    for ignored in ("notes.txt", "._two.mp4"):
        (folder / ignored).write_text("no video")
    return folder


@pytest.fixture
def pictured(monkeypatch, tmp_path):
    """Makes videos by name, each of which gives a case with a picture at once."""
    name, data = encode_picture(np.zeros((8, 8, 3), np.uint8))

    def submit(self, job, video):
        source = Source(video=video.name, frame_size=(8, 8), duration_s=1)
        case = Case(source=source, steps=[], screens=[Screen(id="s", node="s", picture=name)])
        yield job, case.with_pictures(Pictures(held={name: data}))

    def make(*names):
        for path in (tmp_path / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("video")
        return tmp_path

    monkeypatch.setattr(Workers, "submit", submit)
    return make


def statuses(outcomes):
    return {outcome.video: outcome.status for outcome in outcomes}


def summary(folder):
    with (folder / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("form", ["folder", "zip", "gztar"])
def test_each_video_gets_the_case_that_extract_gives_and_a_broken_one_fails_alone(videos, tmp_path, form):
    source = videos if form == "folder" else shutil.make_archive(tmp_path / "packed", form, videos)
    out = tmp_path / "out"
    result = CliRunner().invoke(main, ["batch", str(source), "-o", str(out)], catch_exceptions=False)
    assert (result.exit_code, result.stdout.split(";")[0]) == (1, "2 extracted, 1 failed")
    assert result.stderr == "Error: broken.mov: Cannot read broken.mov: it is a text file, not a video.\n"
    maeit.save_case(maeit.extract(videos / "a b" / "one.MP4"), tmp_path / "one.MP4.json")
    assert (out / "a b" / "one.MP4.json").read_text() == (tmp_path / "one.MP4.json").read_text()
    assert [(row["video"], row["steps"]) for row in summary(out)] == [
        ("a b/one.MP4", "1"),
        ("broken.mov", ""),
        ("two.mp4", "1"),
    ]
    assert not (out / ".maeit-batch.tmp").exists()


def test_a_second_run_redoes_only_changed_videos_and_never_an_edited_case(videos, tmp_path):
    out = tmp_path / "out"
    (videos / "broken.mov").unlink()
    extract_all(videos, out)
    assert set(statuses(extract_all(videos, out)).values()) == {"unchanged"}
    case = out / "two.mp4.json"
    case.write_text(edited := case.read_text().replace('"up"', '"down"'))
    for video in videos.rglob("[ot]*.[mM]*"):
        os.utime(video, (1, 1))
    one, two = extract_all(videos, out)
    assert (one.status, two.status, case.read_text()) == ("extracted", "edited", edited)
    assert "has changed" in two.note
    case.write_text(edited[:-20])
    assert (extract_all(videos, out)[1].status, case.read_text()) == ("failed", edited[:-20])


def test_a_killed_run_goes_on_where_it_was(videos, tmp_path):
    out = tmp_path / "out"
    with subprocess.Popen([sys.executable, "-m", "maeit", "batch", videos, "-o", out, "--workers", "1"]) as run:
        journal = out / ".maeit-batch.jsonl"
        while run.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.01)
        run.kill()
    with journal.open("a") as file:
        file.write('\n["two.mp4", "cut sh')
    assert statuses(extract_all(videos, out)) == {
        "a b/one.MP4": "unchanged",
        "broken.mov": "failed",
        "two.mp4": "extracted",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("fault", "reason"), [("SIGKILL", "crashed"), ("SIGSTOP", "no progress")])
def test_a_worker_that_dies_or_hangs_loses_only_its_own_video(first_swipe, fault, reason):
    with Workers(2, stall_s=120 if fault == "SIGKILL" else 0.1) as pool:
        assert list(pool.submit("first", first_swipe)) == []
        os.kill(multiprocessing.active_children()[0].pid, getattr(signal, fault))
        assert reason in dict(pool.finish())["first"]
        pool.stall_s = 120
        assert len(dict([*pool.submit("second", first_swipe), *pool.finish()])["second"].steps) == 1


@pytest.mark.parametrize("out", [".", "cases"])
def test_what_a_batch_leaves_in_its_source_folder_is_not_taken_for_videos(pictured, out):
    folder = pictured("a.mp4", "a.mp4.pictures/b.mp4")
    assert statuses(extract_all(folder, folder / out)) == {"a.mp4": "extracted", "a.mp4.pictures/b.mp4": "extracted"}
    pictured(f"{out}/.maeit-batch.tmp/tmp1/unpacked.mp4")
    assert statuses(extract_all(folder, folder / out)) == {"a.mp4": "unchanged", "a.mp4.pictures/b.mp4": "unchanged"}


def test_a_case_that_lacks_its_file_or_a_picture_is_made_again(pictured):
    folder = pictured("a.mp4", "b.mp4", "c.mp4")
    extract_all(folder, folder)
    (folder / "a.mp4.json").unlink()  # as after a kill between the two
    shutil.rmtree(folder / "b.mp4.pictures")
    assert list(statuses(extract_all(folder, folder)).values()) == ["extracted", "extracted", "unchanged"]
    assert len(list(folder.glob("*.pictures/*"))) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's rules for names")
def test_a_name_that_does_not_suit_the_pictures_folder_costs_no_other_video(pictured):
    folder = pictured("a.mp4", "a.mp4.pictures", "b" * 245 + ".mp4", "c\udcff.mp4", "d.mp4")
    taken, *others = extract_all(folder, folder)
    assert [outcome.status for outcome in (taken, *others)] == ["failed", *["extracted"] * 3]
    assert "a.mp4.pictures" in taken.note
    assert (folder / "a.mp4.pictures").read_text() == "video"


def test_archive_members_neither_leave_the_output_folder_nor_fill_the_disk(tmp_path):
    with tarfile.open(tmp_path / "bad.tar.bz2", "w:bz2") as tar:
        for name, size in [
            ("../up.mp4", 9),
            (str(tmp_path / "root.mp4"), 9),
            ("C:\\drive.mp4", 9),
            ("bomb.mp4", 10**7),
        ]:
            member = tarfile.TarInfo(name)
            member.size = size
            tar.addfile(member, io.BytesIO(bytes(size)))
    notes = [outcome.note for outcome in extract_all(tmp_path / "bad.tar.bz2", tmp_path / "out")]
    assert [("outside the output folder" in note, "would unpack" in note) for note in notes] == [(True, False)] * 3 + [
        (False, True)
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.tar.bz2", "out"]


def test_a_corrupt_member_fails_with_its_reason(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("clip.mp4", b"original")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"original", b"tampered"))
    assert "Cannot unpack clip.mp4" in extract_all(tmp_path / "a.zip", tmp_path / "out")[0].note


def test_a_source_or_an_output_folder_that_cannot_be_used_is_refused(videos, first_swipe, tmp_path):
    (out := tmp_path / "out").mkdir()
    for source, cause in [(out, "holds no video"), (first_swipe, "use maeit extract"), (out / "gone", "No such file")]:
        with pytest.raises(maeit.InputError, match=cause):
            extract_all(source, out)
    with FileLock(out / ".maeit-batch.lock"), pytest.raises(maeit.InputError, match="Another batch"):
        extract_all(videos, out)
    (out / "index.html").write_text("my site")
    with pytest.raises(maeit.InputError, match="not from a batch"):
        extract_all(videos, out)


def test_names_stay_text_and_the_cases_that_need_review_come_first(tmp_path):
    names = ["=cmd().mp4", "javascript:<script>.mp4", "bad\udcffbyte.mp4"]
    outcomes = [Outcome(name, "extracted", f"{name}.json", 5, i, 0, 1.0, False) for i, name in enumerate(names)]
    write_summary(outcomes, tmp_path)
    assert [row["video"] for row in summary(tmp_path)] == ["'=cmd().mp4", names[1], "bad?byte.mp4"]
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "<script>" not in page
    assert page.index("bad%FFbyte") < page.index('href="./javascript%3A%3Cscript%3E') < page.index("=cmd()")
