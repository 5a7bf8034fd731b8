import json
from pathlib import Path

import pytest


@pytest.fixture
def v1_path():
    """A case as format version 1 wrote it. Never regenerate it."""
    return Path(__file__).with_name("v1.json")


@pytest.fixture
def edited(tmp_path, v1_path):
    """Write a copy of the stored case after `change` has altered its JSON."""

    def write(change):
        data = json.loads(v1_path.read_text("utf-8"))
        change(data)
        (tmp_path / "case.json").write_text(json.dumps(data), "utf-8")
        return tmp_path / "case.json"

    return write
