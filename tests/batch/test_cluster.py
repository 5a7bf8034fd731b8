import os
import re
import shutil
import sys

import pytest
from click.testing import CliRunner

import maeit
from maeit.batch import remote
from maeit.batch.link import parse_address
from maeit.cli import main
from maeit.files import digest

BATCH = ("-m", "maeit", "batch")
FAULTS = """
import sys
from pathlib import Path
from maeit.batch.cluster import Cluster

with Cluster("ray://127.0.0.2") as pool:
    for name in sys.argv[1:]:
        pool.stall_s = 0.1 if name == "hang" else 120
        for job, result in [*pool.submit(name, Path(f"faults/{name}.mp4")), *pool.finish()]:
            print(job, result)
"""


@pytest.fixture(scope="module")
def cluster(lab):
    lab.start("head", "--num-cpus=1")
    return lab


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_two_nodes_without_the_callers_disk_give_the_cases_of_extract_though_one_is_killed(cluster, first_swipe):
    cluster.start("doomed", "--num-cpus=1")
    for name in ("a", "b", "c"):
        (cluster.files / "videos" / name).mkdir(parents=True)
        shutil.copy(first_swipe, cluster.files / "videos" / name / "clip.mp4")
    (cluster.files / "videos" / "d.mov").write_text("my notes")
    # The videos wait until the doomed node has one, which it never finishes.
    (cluster.busy / "hold").touch()
    command = (*BATCH, "videos", "-o", "out", "--ray", "127.0.0.2:6379")
    run = cluster.python(*command)
    cluster.wait_until_busy("doomed", run)
    cluster.kill("doomed")
    (cluster.busy / "hold").unlink()
    out, err = run.communicate()
    assert err == "Error: d.mov: Cannot read d.mov: it is a text file, not a video.\n"
    assert (run.returncode, out.split(";")[0]) == (1, "3 extracted, 1 failed")
    assert cluster.videos_on("head") == []

    (cluster.files / "alone").mkdir()
    cluster.python("-m", "maeit", "extract", "videos/a/clip.mp4", "-o", "alone/clip.mp4.json").communicate()
    expected = contents(cluster.files / "alone")
    assert {path.suffix for path in expected} == {".json", ".webp"}
    assert [contents(cluster.files / "out" / name) for name in "abc"] == [expected] * 3


def test_a_bad_video_fails_alone_and_a_large_one_arrives_whole(cluster):
    (folder := cluster.files / "faults").mkdir()
    for name in ("hang", "crash", "fatal"):
        (folder / f"{name}.mp4").write_text(name)
    (folder / "large.mp4").write_bytes(os.urandom(100_000_001))  # more than the object store holds
    out, err = cluster.python("-c", FAULTS, "hang", "crash", "fatal", "gone", "large").communicate()
    assert err == ""
    hang, crash, fatal, gone, large = out.splitlines()
    assert hang == "hang The worker made no progress for 0.1 s."
    assert crash == "crash The worker crashed (exit code -9)."
    assert fatal.startswith("fatal 3 workers were lost while they had it, the last on head")
    assert gone == "gone Cannot read gone.mp4: No such file or directory."
    assert large == f"large {digest([folder / 'large.mp4'])}"
    assert cluster.videos_on("head") == []


def test_a_node_with_other_weights_stops_the_batch(cluster, tmp_path):
    (cluster.files / "one").mkdir()
    (cluster.files / "one" / "clip.mp4").write_text("never sent")
    (tmp_path / "hands.onnx").write_text("retrained")
    run = cluster.python(*BATCH, "one", "-o", "one", "--ray", "127.0.0.2", MAEIT_WEIGHTS=str(tmp_path))
    assert (
        "The node head would give other cases, as it differs from this machine in its weights" in run.communicate()[1]
    )
    assert run.returncode == 2


def test_a_node_without_maeit_stops_the_batch_and_the_caller_contacts_only_the_head(cluster, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    (tmp_path / "maeit").mkdir()
    (tmp_path / "maeit" / "__init__.py").touch()
    cluster.start("bare", "--num-cpus=1", PYTHONPATH=str(tmp_path))
    (cluster.files / "two").mkdir()
    for name in ("a.mp4", "b.mp4"):
        (cluster.files / "two" / name).write_text("held")
    (cluster.busy / "hold").touch()
    strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,listen", "-o", tmp_path / "calls"]
    run = cluster.python(*BATCH, "two", "-o", "two", "--ray", "127.0.0.2:6379", under=strace)
    err = run.communicate()[1]
    (cluster.busy / "hold").unlink()
    cluster.kill("bare")
    assert (run.returncode, err.split(".")[0]) == (2, "Error: A node cannot run maeit")
    calls = (tmp_path / "calls").read_text()
    assert "listen(" not in calls
    reached = re.findall(r'htons\((\d+)\).*?"(?:::ffff:)?(.+?)"', calls)
    assert set(reached) == {("6379", "127.0.0.2"), ("10001", "127.0.0.2")}


def test_a_cluster_that_is_not_there_is_an_error_and_nothing_is_written(lab, sample):
    run = lab.python(*BATCH, sample.parent, "-o", "nowhere", "--ray", "127.0.0.2:6380")
    assert run.communicate()[1].startswith("Error: Cannot reach a Ray cluster at 127.0.0.2, port 6380: Connection ref")
    assert (run.returncode, (lab.files / "nowhere").exists()) == (2, False)


def test_without_ray_the_error_names_the_extra(sample, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = CliRunner().invoke(main, ["batch", str(sample.parent), "-o", str(tmp_path), "--ray", "127.0.0.2"])
    assert (result.exit_code, ".[ray]" in result.stderr) == (2, True)


def test_an_installation_differs_with_its_code_but_not_with_its_line_endings(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "__file__", str(tmp_path / "batch" / "remote.py"))
    hashes = []
    for code in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "pipeline.py").write_bytes(code)
        hashes.append(remote.installation())
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_node_refuses_a_video_that_would_fill_its_disk():
    assert "over half the free disk" in remote.RemoteWorker().begin("huge.mp4", 10**18)


@pytest.mark.parametrize(
    ("address", "parsed"),
    [
        ("head", ("head", 10001, None)),
        ("head:6379", ("head", 10001, 6379)),
        ("head:10001", ("head", 10001, None)),
        ("ray://head:20001/", ("head", 20001, None)),
        ("[::1]:6379", ("::1", 10001, 6379)),
        ("auto", ("localhost", 10001, None)),
    ],
)
def test_an_address_may_be_written_in_the_ways_that_ray_prints(address, parsed):
    assert parse_address(address) == parsed


@pytest.mark.parametrize("address", ["", "http://head:8265", "head:port", "head:0", "head:99999", "a..b", "[::1"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(maeit.InputError, match="not a Ray address"):
        parse_address(address)
