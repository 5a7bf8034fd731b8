"""What is kept of each run, and the figures over many."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import PIL.Image
import PIL.ImageDraw

from maeit.arrays import Image
from maeit.files import atomic
from maeit.replay.report import write_report
from maeit.replay.results import CaseResult
from scripts.replay_bench.record import app_of
from scripts.replay_bench.scores import Run, Score

_HEIGHT_PX, _CAPTION_PX, _GAP_PX = 640, 24, 8
_ANYWAY = "right, but fails there anyway"  # so it shows nothing; known only if the run without the fault is at hand


def keep(score: Score, result: CaseResult, end: Image, folder: Path) -> None:
    """<run>.json and maeit's report <run>.html; and <run>.png, of the step that went wrong and the phone at the end."""
    folder.mkdir(parents=True, exist_ok=True)
    name = score.run.name
    write_report([result], folder / f"{name}.html", score.run.driver, None)
    (folder / f"{name}.png").unlink(missing_ok=True)
    if score.outcome != "right":
        shown = result.steps[score.at - 1].pictures if score.at else {}
        pictures = {caption: PIL.Image.open(io.BytesIO(data)) for caption, data in shown.items()}
        _strip(pictures | {"The phone at the end": PIL.Image.fromarray(end)}).save(folder / f"{name}.png")
    with atomic(folder / f"{name}.json") as draft:
        draft.write_text(json.dumps(asdict(score)), "utf-8")


def kept(folder: Path) -> list[Score]:
    stored = (json.loads(path.read_bytes()) for path in sorted(folder.glob("[!.]*.json")))
    return [Score(**fields | {"run": Run(**fields["run"])}) for fields in stored]


def line(score: Score, folder: Path) -> str:
    where = f"fault at step {score.planted}" if score.planted else f"{score.right_steps}/{len(score.gestures)}"
    more = f": {' '.join(score.why.split())} [{folder / score.run.name}.png]" * (score.outcome != "right")
    return f"{score.run.name}: {score.outcome}, {where}{more}"


def summary(scores: Sequence[Score]) -> dict[str, Any]:
    replays: dict[str, list[Score]] = defaultdict(list)
    faults: dict[str, Counter[str]] = defaultdict(Counter)
    stopped_at: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    by_run = {score.run: score for score in scores}
    for score in scores:
        run = score.run
        if run.fault:
            clean = by_run.get(replace(run, fault=None))
            anyway = score.outcome == "right" and clean is not None and clean.right_steps < (score.planted or 0)
            faults[run.fault].update(["runs", score.outcome] + [_ANYWAY] * anyway)
            continue
        for part in ("", f" {run.driver} {run.device}", f" app {app_of(run.recording)}"):
            replays[run.twin + part].append(score)
        for n, gesture in enumerate(score.gestures[: score.right_steps + 1]):
            stopped_at[run.twin][gesture].update(reached=1, right=int(n < score.right_steps))
    return {
        "replays": {name: _figures(replays[name]) for name in sorted(replays)},
        "gestures": stopped_at,
        "faults": {
            name: {key: counts[key] for key in ("runs", "right", _ANYWAY, "early", "late", "false pass")}
            for name, counts in sorted(faults.items())
        },
    }


def _figures(scores: list[Score]) -> dict[str, Any]:
    steps = sum(len(score.gestures) for score in scores)
    return {
        "runs": len(scores),
        "steps": steps,
        "steps right": round(sum(score.right_steps for score in scores) / steps, 3),
        "cases right": round(sum(score.outcome == "right" for score in scores) / len(scores), 3),
        "steps passed falsely": sum(score.outcome == "false pass" for score in scores),
        "cases passed falsely": sum(score.said_passed and score.outcome != "right" for score in scores),
    }


def _strip(pictures: dict[str, PIL.Image.Image]) -> PIL.Image.Image:
    fitted = [
        one.convert("RGB").resize((one.width * _HEIGHT_PX // one.height, _HEIGHT_PX)) for one in pictures.values()
    ]
    strip = PIL.Image.new("RGB", (sum(one.width + _GAP_PX for one in fitted), _HEIGHT_PX + _CAPTION_PX), "grey")
    x = 0
    for caption, one in zip(pictures, fitted, strict=True):
        strip.paste(one, (x, _CAPTION_PX))
        PIL.ImageDraw.Draw(strip).text((x + 4, 3), caption, "white", font_size=16)
        x += one.width + _GAP_PX
    return strip
