import json

import pytest

from maeit.case import check_replaceable, load_case, save_case
from maeit.errors import InputError


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data["steps"][1].update(needs_review=False),
        lambda data: data["steps"].reverse(),
        lambda data: data.update(note="mine"),
        lambda data: data.pop("fingerprint"),
    ],
)
def test_an_edited_case_is_replaced_only_by_force(edited, v1_path, change):
    path = edited(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"has been edited.*--force"):
        save_case(load_case(v1_path), path)
    assert path.read_bytes() == before
    save_case(load_case(v1_path), path, force=True)
    assert load_case(path) == load_case(v1_path)


@pytest.mark.parametrize("content", [b"notes", b"{}", b'{"format_version": 1,', b"\x00\xff"])
def test_a_foreign_or_broken_file_is_not_replaced(tmp_path, content):
    (tmp_path / "case.json").write_bytes(content)
    with pytest.raises(InputError, match="--force"):
        check_replaceable(tmp_path / "case.json")


def test_reformatting_is_no_edit(tmp_path, v1_path):
    data = json.loads(v1_path.read_bytes(), parse_float=lambda t: int(t[:-2]) if t.endswith(".0") else float(t))
    (tmp_path / "case.json").write_text(json.dumps(data, sort_keys=True, indent="\t"), "utf-8-sig", newline="\r\n")
    save_case(load_case(v1_path).model_copy(update={"steps": []}), tmp_path / "case.json")
    assert load_case(tmp_path / "case.json").steps == []


def test_an_empty_file_may_be_replaced(tmp_path, v1_path):
    (tmp_path / "case.json").touch()
    save_case(load_case(v1_path), tmp_path / "case.json")
    assert len(load_case(tmp_path / "case.json").steps) == 10


def test_a_case_saved_as_edited_stays_protected(tmp_path, v1_path):
    save_case(load_case(v1_path), tmp_path / "case.json", edited=True)
    with pytest.raises(InputError, match="has been edited"):
        check_replaceable(tmp_path / "case.json")


def test_a_case_that_would_not_load_is_not_saved(tmp_path, v1_path):
    with pytest.raises(InputError, match="step 1, device"):
        save_case(load_case(v1_path).model_copy(update={"devices": []}), tmp_path / "case.json")
    assert not list(tmp_path.iterdir())


def test_force_does_not_replace_a_folder(tmp_path):
    with pytest.raises(InputError, match="folder"):
        check_replaceable(tmp_path, force=True)
