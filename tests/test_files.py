import errno

import pytest

from maeit.errors import InputError
from maeit.files import atomic, check_writable


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "a.json"
    with atomic(path) as draft:
        draft.write_text("new")
        assert (draft.parent, draft.suffix, path.exists()) == (tmp_path, ".json", False)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "new")


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), InputError)]
)
def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, failure, raised):
    (tmp_path / "a").write_text("old")
    with pytest.raises(raised), atomic(tmp_path / "a") as draft:
        draft.write_text("new")
        raise failure
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_new_file_has_normal_permissions_and_an_old_one_keeps_its_own(tmp_path):
    (tmp_path / "plain").touch()
    (tmp_path / "private").touch(0o600)
    for name in ("new", "private"):
        with atomic(tmp_path / name) as draft:
            draft.write_text("x")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_a_symlink_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    with atomic(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/a", "does not exist"), ("a" * 300, "too long")])
def test_an_unwritable_path_is_refused_early(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"Cannot write .*{cause}"):
        check_writable(tmp_path / name)


def test_checking_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "a")
    assert not list(tmp_path.iterdir())
