"""How far a replay was right, by maeit's word and the app's own state together."""

from dataclasses import dataclass, replace
from typing import Any

from maeit.replay.results import CaseResult
from scripts.replay_bench.judge import differences


@dataclass(frozen=True)
class Run:
    recording: str
    twin: str
    device: str
    driver: str
    fault: str | None = None

    @property
    def name(self) -> str:
        return ".".join([self.recording, self.fault or self.twin, self.device, self.driver])


@dataclass(frozen=True)
class Score:
    run: Run
    gestures: list[str]
    """Of the recording's steps."""
    right_steps: int
    """Those before the first that went wrong."""
    outcome: str
    """right, failed or false pass; with a fault: right, early (before the fault), late, or false pass."""
    said_passed: bool
    """maeit passed the whole case."""
    why: str = ""
    at: int | None = None
    """The number of the case's step that went wrong."""
    planted: int | None = None
    cpu_s: float = 0.0
    """maeit's, without the browser's."""


def score_run(
    run: Run, truth: dict[str, Any], numbers: list[int | None], result: CaseResult, states: dict[int, Any]
) -> Score:
    """`numbers` says which of the case's steps stands for each true one."""
    steps, passed = truth["steps"], result.status == "passed"
    failed = next((step.number for step in result.steps if step.status != "passed"), None)
    recorded, before = truth["state"]["values"], states[0]["values"]

    def score(right: int, outcome: str, why: str = "", at: int | None = None) -> Score:
        return Score(run, [step["gesture"] for step in steps], right, outcome, passed, why, at)

    for right, (step, number) in enumerate(zip(steps, numbers, strict=True)):
        meant = f"true step {right + 1}, {step['offer']['move']} {step['offer']['label']}".strip()
        if number is None:
            return score(right, "failed", f"{meant}: it was not extracted")
        if result.trouble or (failed and failed <= number):
            done = failed == number and not differences(step, recorded, before, states[number], truth["tolerances"])
            return score(right, "failed", f"{meant}: {result.reason}" + " (the app did it)" * done, failed)
        if wrong := differences(step, recorded, before, states[number], truth["tolerances"]):
            said = result.steps[number - 1]
            return score(
                right, "false pass", f"{meant}: {'; '.join(wrong)}; maeit: {said.words}, {said.reason}", number
            )
        recorded, before = step["state"]["values"], states[number]["values"]
    if not passed:
        return score(len(steps), "failed", f"after the last true step: {result.reason}", failed)
    if len(result.steps) != numbers[-1] and (last := states[len(result.steps)]["values"]) != before:
        return score(len(steps), "false pass", f"steps after the last true one led to {last}", len(result.steps))
    return score(len(steps), "right")


def fault_score(score: Score, planted: int, result: CaseResult) -> Score:
    """Right if all went well up to the planted step, and that one failed: as the app's fault, not as an error."""
    failed = next((step for step in result.steps if step.status != "passed"), None)
    if score.right_steps < planted - 1 or result.trouble:
        return replace(score, outcome="early", planted=planted)
    if failed is None:
        outcome, why = "false pass", f"every step passed; step {planted}: {result.steps[planted - 1].reason}"
    else:
        outcome, why = "right" if (failed.number, failed.status) == (planted, "failed") else "late", result.reason
    return replace(score, outcome=outcome, why=why, at=planted, planted=planted)
