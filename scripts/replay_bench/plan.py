"""Takes each recording through the stages that are asked for, one recording to a core."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from maeit.cli.terminal import say
from maeit.parallel import run_all
from maeit.replay.preflight import Options
from scripts.replay_bench.cases import TWINS, make_cases
from scripts.replay_bench.evidence import keep, line
from scripts.replay_bench.packages import APPS, install
from scripts.replay_bench.phone import MODELS, RECORDED, Phone, phones
from scripts.replay_bench.record import app_of, record
from scripts.replay_bench.runs import DRIVERS, FAULTS, ORACLE, fault_step, play
from scripts.replay_bench.scores import Run, Score

RECORDINGS = tuple(f"{app}-{number}" for number in range(1, 5) for app in APPS)
STAGES = ("record", "extract", "oracle", "replay", "faults")
DEVICES = tuple(name for name in MODELS if name != RECORDED)


@dataclass(frozen=True)
class Plan:
    cache: Path
    stages: Sequence[str] = ("replay", "faults")
    twins: Sequence[str] = TWINS
    devices: Sequence[str] = DEVICES
    drivers: Sequence[str] = DRIVERS
    faults: Sequence[str] = tuple(FAULTS)
    timeout_s: float = Options.timeout_s
    steps: int | None = None
    """Cuts a new recording short."""

    def run(self, recordings: Sequence[str]) -> list[Score]:
        install({app_of(name) for name in recordings}, self.cache / "site")
        return [score for scores in run_all(self._take, recordings) for score in scores]

    def _take(self, name: str) -> list[Score]:
        video, cases = self.cache / "recordings" / f"{name}.mp4", self.cache / "cases" / name
        with phones(self.cache / "site") as phone:
            if not video.with_suffix(".json").is_file():
                record(name, phone(RECORDED), video, self.steps)
                say(f"{name}: recorded", err=True)
            if {"extract", "replay", "faults"} & {*self.stages}:
                make_cases(video, cases)
            labels = video.with_suffix(".json")
            return [self._play(run, phone, labels, cases) for run in self._runs(name, labels)]

    def _runs(self, name: str, labels: Path) -> Iterator[Run]:
        """Each fault is tried once on a recording; the devices and drivers take turns."""
        rigs = list(product(self.devices, self.drivers))
        twins = [ORACLE] * ("oracle" in self.stages) + [*self.twins] * ("replay" in self.stages)
        yield from (Run(name, twin, *rig) for twin in twins for rig in rigs)
        for fault in self.faults if "faults" in self.stages else ():
            turn = int(name.rpartition("-")[2]) + list(FAULTS).index(fault)
            run = Run(name, "corrected", *rigs[turn % len(rigs)], fault)
            if fault_step(run, json.loads(labels.read_bytes())):
                yield run

    def _play(self, run: Run, phone: Callable[[str], Phone], labels: Path, cases: Path) -> Score:
        started_s = time.process_time()
        score, result = play(run, phone(run.device), labels, cases, self.timeout_s)
        score = replace(score, cpu_s=round(time.process_time() - started_s, 1))
        keep(score, result, phone(run.device).look(), self.cache / "runs")
        say(line(score, self.cache / "runs"), err=True)
        return score
