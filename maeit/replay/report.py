"""The results as one HTML file, with its pictures inside."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from html import escape
from pathlib import Path
from string import Template

from maeit.files import atomic
from maeit.replay.results import CaseResult, StepResult

_ORDER = ("error", "failed", "skipped", "passed")


def write_report(results: Sequence[CaseResult], path: Path, driver: str, rehearsed: str | None) -> None:
    counts: Counter[str] = Counter(result.status for result in results)
    head = Template(Path(__file__).with_name("report.html").read_text("utf-8")).substitute(
        about=escape(f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z} · {driver}"),
        notice=f'<p class="notice">{escape(rehearsed)}</p>' if rehearsed else "",
        **{status: counts[status] for status in _ORDER},
    )
    with atomic(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as page:
        page.write(head)
        for result in sorted(results, key=lambda result: _ORDER.index(result.status)):
            page.writelines(_case(result, len(results) == 1))


def _case(result: CaseResult, alone: bool) -> Iterator[str]:
    shown = " open" * (alone or result.status in ("error", "failed"))
    yield f'<details class="case"{shown}><summary>{_badge(result.status)}<b>{escape(result.name)}</b>'
    yield f"<small>{len(result.steps)} steps · {result.seconds:.1f} s</small></summary>\n"
    yield f'<p class="trouble">{escape(result.trouble)}</p>\n' * bool(result.trouble)
    yield from (_step(step, alone and result.status == "passed") for step in result.steps)
    yield "</details>\n"


def _step(step: StepResult, shown: bool) -> str:
    figures = "".join(
        f'<figure><img loading="lazy" alt="{caption}" src="data:image/webp;base64,{base64.b64encode(data).decode()}">'
        f"<figcaption>{caption}</figcaption></figure>"
        for caption, data in step.pictures.items()
    )
    opened = " open" * (shown or step.status in ("error", "failed"))
    return (
        f'<details class="step {step.status}"{opened}><summary>{_badge(step.status)}'
        f"<b>{step.number}. {escape(step.words)}</b><small>{escape(step.reason)}</small></summary>"
        f"<div>{figures}</div></details>\n"
    )


def _badge(status: str) -> str:
    return f'<span class="{status}">{status}</span>'
