import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from maeit.case import load_case, save_case
from maeit.cli import main
from maeit.errors import InputError
from maeit.evaluation import evaluate, find_labels, load_labels
from maeit.review import Editor, Library


def send(url, path="", body=None, **headers):
    address = urlsplit(url)
    if body is not None:
        headers = {"Origin": f"http://{address.netloc}", "Content-Type": "application/json"} | headers
    connection = http.client.HTTPConnection(address.netloc)
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    connection.request(
        "GET" if body is None else "POST", address.path + path, content, {k: v for k, v in headers.items() if v}
    )
    reply = connection.getresponse()
    reply.body = reply.read()
    connection.close()
    return reply


@pytest.fixture
def batch(tmp_path, app_case, app_video):
    """Videos and cases in two folders, as `maeit batch videos -o cases` leaves them."""
    for name in ("a", "b/c"):
        for top in ("videos", "cases"):
            (tmp_path / top / name).mkdir(parents=True)
        shutil.copy(app_video, tmp_path / "videos" / name)
        case = app_case.model_copy(update={"doubts": []}) if name == "a" else app_case
        save_case(case, tmp_path / "cases" / name / "app.mp4.json")
    for name in (".maeit-batch.jsonl", "summary.csv", "index.html", "a/app.mp4.report.html", "a/app.mp4.rehearsal.mp4"):
        (tmp_path / "cases" / name).write_text("-")
    return tmp_path / "cases"


def test_the_server_is_on_loopback_and_its_page_may_load_nothing_from_elsewhere(serve, case_file):
    server = serve(case_file)
    reply = send(server.url)
    assert (server.server_address[0], reply.status) == ("127.0.0.1", 200)
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not any(word in policy for word in ("unsafe", "http", "*"))


def test_only_the_page_itself_is_answered(serve, case_file):
    server, accept = serve(case_file), {"step": 2, "revision": 0}
    root = server.url.removesuffix(f"{server.token}/")
    refused = [
        send(root),
        send(root, "cases/0"),
        send(root, "%C3%A9/cases/0"),
        send(server.url, "cases/0", Host="rebound.invalid"),
        send(server.url, "cases/0", Origin="http://other.invalid"),
        send(server.url, "cases/0/accept", accept, Origin="http://127.0.0.1:1"),
        send(server.url, "cases/0/accept", accept, Origin=None),
        send(server.url, "cases/0/accept", accept, **{"Content-Type": "text/plain"}),
    ]
    assert [reply.status for reply in refused] == [403] * len(refused)
    assert send(server.url, "cases/0/accept", accept).status == 200
    assert json.loads(send(server.url, "cases/0/accept", accept).body)["stale"]


def test_the_address_given_to_a_browser_works_once(serve, case_file):
    server = serve(case_file)
    url = server.one_time_url()
    assert send(url).headers["Location"] == f"/{server.token}/"
    assert send(url).status == 403


def test_only_the_cases_own_files_are_served(serve, case_file, app_case):
    (case_file.with_suffix(".pictures") / "other.webp").write_bytes(b"private")
    url = serve(case_file).url
    assert send(url, f"cases/0/pictures/{app_case.screens[0].picture}").body.startswith(b"RIFF")
    for path in ("cases/0/pictures/other.webp", "cases/0/pictures/..%2Fcase.json", "../server.py", "..%2Fserver.py"):
        assert send(url, path).status == 404
    assert [send(url, path).status for path in ("cases/1", "cases/-1", "cases/0/steps/99")] == [400] * 3


@pytest.mark.parametrize(
    "body", [b"[", b"[]", b"[" * 9000, b'{"revision":0,"step":0,"text":"\\ud800"}', b'{"step":NaN}']
)
def test_a_malformed_request_is_refused(serve, case_file, body):
    assert send(serve(case_file).url, "cases/0/name_target", body).status == 400


def test_a_large_request_is_refused_unread(serve, case_file):
    assert send(serve(case_file).url, "cases/0/accept", b"", **{"Content-Length": "99999999"}).status == 413


def test_a_folder_lists_its_cases_by_need_and_no_file_from_outside(batch, case_file):
    (batch / "broken.json").write_text("{")
    (batch / "rig.json").write_text("{}")
    (batch / "link.json").symlink_to(case_file)
    library = Library(batch)
    while (listing := library.listing())["unread"]:
        pass
    found = [(case["name"], case.get("to_review")) for case in listing["cases"]]
    assert found == [("b/c/app.mp4.json", 2), ("a/app.mp4.json", 1), ("broken.json", None)]


def test_a_batchs_videos_are_found_beside_it_or_where_they_are_said_to_be(batch, tmp_path):
    case = batch / "b" / "c" / "app.mp4.json"
    assert Editor(case).desk.footage.video.path == tmp_path / "videos" / "b" / "c" / "app.mp4"
    (tmp_path / "far").mkdir()
    moved = (tmp_path / "videos").rename(tmp_path / "far" / "away")
    assert "name it with --video" in Editor(case).no_video
    assert Library(batch, moved).editor(1).desk.footage.video.path == moved / "b" / "c" / "app.mp4"


def test_bad_input_exits_2_with_its_cause(case_file, tmp_path, sample, serve):
    (tmp_path / "empty").mkdir()
    for arguments, cause in (
        ([tmp_path / "absent.json"], "No such file"),
        ([tmp_path / "empty"], "holds no case"),
        ([sample], "not UTF-8"),
        ([case_file, "--video", sample], "not the case's recording"),
        ([case_file, "--video", tmp_path / "absent"], "does not exist"),
        ([case_file, "--port", serve(case_file).server_address[1]], "Cannot listen on port"),
    ):
        result = CliRunner().invoke(main, ["review", "--no-browser", *map(str, arguments)])
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C as a signal")
def test_ctrl_c_warns_once_of_unsaved_edits(case_file):
    start = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); from maeit.cli import main; main()"
    )
    command = [sys.executable, "-c", start, "review", case_file, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            send(url, "cases/0/accept", {"step": 2, "revision": 0})
            process.send_signal(signal.SIGINT)
            assert any(line.startswith("Not saved: case.json") for line in process.stderr)
            assert send(url, "cases/0").status == 200
            process.send_signal(signal.SIGINT)
            assert process.wait() == 0
        finally:
            process.kill()


def test_a_batchs_corrected_cases_are_its_labels(batch, tmp_path, app_case):
    with pytest.raises(InputError, match="no corrected case"):
        find_labels(batch)
    editor = Editor(batch / "b" / "c" / "app.mp4.json")
    editor.edit("make_secret", first=3, last=6, name="PIN")
    editor.edit("set_gesture", step=0, gesture="double_tap")
    editor.save()
    [labels] = map(load_labels, find_labels(batch))
    assert labels.video_path == tmp_path / "videos" / "b" / "c" / "app.mp4"
    assert labels.steps[0].pause_s == load_case(editor.path).steps[0].pause_s
    in_doubt = app_case.steps[0].model_copy(update={"start_s": 3.4, "end_s": 3.5})
    report = evaluate(batch, lambda _: app_case.model_copy(update={"steps": [*app_case.steps, in_doubt]}))
    # The keys, the touch in the doubt and the step that still needs review count for nothing.
    assert [(r.labelled, r.found, r.right) for r in report.recordings] == [(3, 3, 2)]


def test_a_step_within_a_doubt_still_counts(rewrite, case_file, app_case):
    rewrite(lambda data: data["doubts"][0].update(start_s=0, end_s=2))
    assert evaluate(case_file.parent, lambda _: app_case).f1 == 1
