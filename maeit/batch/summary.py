"""What became of each video, as a table for spreadsheets and a page for people."""

from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from string import Template
from typing import Literal, Self
from urllib.parse import quote

from maeit.case import Case
from maeit.files import atomic

Status = Literal["extracted", "unchanged", "edited", "failed"]
_COUNTS = ("steps", "needs_review", "doubts")
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r\n])"  # what a spreadsheet would run


@dataclass(frozen=True)
class Outcome:
    video: str
    status: Status
    case: str | None = None
    steps: int | None = None
    needs_review: int | None = None
    doubts: int | None = None
    duration_s: float | None = None
    partial: bool | None = None
    note: str = ""

    @classmethod
    def of(cls, video: str, status: Status, case: Case, note: str = "") -> Self:
        damage = f"It ends at {case.partial.at_s:.1f} s, because {case.partial.reason}." if case.partial else ""
        counts = len(case.steps), sum(step.needs_review for step in case.gesture_steps), len(case.doubts)
        return cls(video, status, f"{video}.json", *counts, case.source.duration_s, bool(case.partial), note or damage)

    @property
    def to_check(self) -> int:
        return (self.needs_review or 0) + (self.doubts or 0) + bool(self.partial)


def write_summary(outcomes: list[Outcome], folder: Path) -> None:
    import pandas

    table = pandas.DataFrame(map(asdict, outcomes), dtype=object)
    for column in ("video", "case", "note"):
        table[column] = table[column].fillna("").str.replace(_FORMULA, "'", regex=True)
    with atomic(folder / "summary.csv") as draft:
        table.to_csv(draft, index=False, encoding="utf-8-sig", errors="replace")

    by_need = sorted(outcomes, key=lambda outcome: (-outcome.to_check, outcome.status != "failed"))
    page = Template(Path(__file__).with_name("index.html").read_text("utf-8")).substitute(
        videos=len(outcomes),
        steps=sum(outcome.steps or 0 for outcome in outcomes),
        to_check=sum(outcome.to_check > 0 for outcome in outcomes),
        failed=sum(outcome.status == "failed" for outcome in outcomes),
        rows="\n".join(map(_row, by_need)),
    )
    with atomic(folder / "index.html") as draft:
        draft.write_text(page, "utf-8", errors="replace")


def _row(outcome: Outcome) -> str:
    name = escape(outcome.video)
    link = f'<a href="./{quote(outcome.case, errors="surrogateescape")}">{name}</a>' if outcome.case else name
    state = "failed" if outcome.status == "failed" else "review" if outcome.to_check else "ready"
    counts = "".join(f'<td class="count">{"" if (n := getattr(outcome, key)) is None else n}' for key in _COUNTS)
    return f'<tr><td><span class="{state}">{state}</span><td>{link}{counts}<td class="note">{escape(outcome.note)}'
