"""The command line of the replay benchmark."""

import json
import shutil
from fnmatch import fnmatch
from pathlib import Path

import click

from maeit.cli.terminal import print_table
from maeit.errors import InputError
from scripts.replay_bench.cases import TWINS
from scripts.replay_bench.evidence import kept, line, summary
from scripts.replay_bench.phone import MODELS
from scripts.replay_bench.plan import DEVICES, RECORDINGS, STAGES, Plan
from scripts.replay_bench.runs import DRIVERS, FAULTS


@click.command()
@click.argument("stages", nargs=-1, type=click.Choice([*STAGES, "report"]))
@click.option("-r", "--recording", "patterns", multiple=True, default=["*"], help="Such as map-2, 'map-*' or '*-1'.")
@click.option("--twin", "twins", multiple=True, type=click.Choice(TWINS), default=TWINS)
@click.option("--device", "devices", multiple=True, type=click.Choice(list(MODELS)), default=DEVICES)
@click.option("--driver", "drivers", multiple=True, type=click.Choice(DRIVERS), default=DRIVERS)
@click.option("--fault", "faults", multiple=True, type=click.Choice(list(FAULTS)), default=list(FAULTS))
@click.option(
    "--cache", type=click.Path(file_okay=False, path_type=Path), default=".cache/replay-bench", show_default=True
)
def main(stages: tuple[str, ...], patterns: tuple[str, ...], cache: Path, **chosen: tuple[str, ...]) -> None:
    """Measures replay on third-party web apps. Run it from the repository's root; every option may be repeated.

    \b
    record   films a seeded walk through an app, unless recordings/ has it
    extract  makes its two cases, unless the code and the weights are as they were
    oracle   checks the benchmark: the true gestures at the page's own places must all be right
    replay   replays both cases on each device, through each driver
    faults   plants each fault before one tap of the corrected case, which must fail at that very step
    report   runs nothing, and sums up the last result of every run so far

    A stage first does those that it needs. Without any: replay and faults. A step is right if maeit passed it, the
    app's own state is as in the recording, and all steps before it were right. The cache gets summary.json,
    failures.txt, and in runs/ each run's report and a picture of what went wrong.
    """
    recordings = [name for name in RECORDINGS if any(fnmatch(name, pattern) for pattern in patterns)]
    if not recordings:
        raise click.UsageError(f"No recording matches. There are {', '.join(sorted(RECORDINGS))}.")
    if missing := [tool for tool in ("chromedriver", "npm") if not shutil.which(tool)]:
        raise click.UsageError(f"It needs {' and '.join(missing)} on PATH.")
    try:
        if "report" in stages:
            scores = [score for score in kept(cache / "runs") if score.run.recording in recordings]
        else:
            scores = Plan(cache.resolve(), stages or Plan.stages, **chosen).run(recordings)  # type: ignore[arg-type]
    except InputError as error:
        raise click.UsageError(str(error)) from error
    if scores:
        figures = summary(scores)
        failures = [line(score, cache / "runs") + "\n" for score in scores if score.outcome != "right"]
        (cache / "failures.txt").write_text("".join(failures), "utf-8")
        (cache / "summary.json").write_text(json.dumps(figures, indent=1), "utf-8")
        for name in ("replays", "faults"):
            if rows := figures[name]:
                print_table([name, *next(iter(rows.values()))], ([key, *row.values()] for key, row in rows.items()))
        click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
