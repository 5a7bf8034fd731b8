"""`maeit replay`."""

import os
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maeit.cli.terminal import BAD_INPUT, FAILED, REHEARSED, complain, say
from maeit.errors import InputError

if TYPE_CHECKING:
    from maeit.replay.driver import Driver
    from maeit.replay.results import CaseResult, StepResult

_OWN = "\0"  # an option given with no value
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SIMULATED = "This run is on the simulated rig, against the case's own screens: no device is tested."
_NO_RIG = (
    "No rig is set up, so this is only a rehearsal on the simulated rig: no device is tested. Run maeit calibrate."
)


@click.command()
@click.argument("cases", metavar="CASE_OR_FOLDER", type=Path)
@click.option("--robot", is_flag=False, flag_value=_OWN, metavar="[RIG]", help="A rig file, or sim. Alone: your rig.")
@click.option("--adb", is_flag=False, flag_value=_OWN, metavar="[SERIAL]", help="An Android device.")
@click.option("--webdriver", metavar="URL", help="Appium, or a browser's driver.")
@click.option("--capabilities", type=_FILE, help="A JSON file of capabilities for --webdriver.")
@click.option("--device", "devices", multiple=True, metavar="NAME=DRIVER", help="For another device, as car=camera:1.")
@click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", help="The value of ${NAME}.")
@click.option("--launch", metavar="APP", help="Start this package, bundle or URL afresh before each case.")
@click.option("--setup", type=_FILE, metavar="CASE", help="Run this before each case.")
@click.option("--teardown", type=_FILE, metavar="CASE", help="Run this after each case, also one that failed.")
@click.option("--from-step", default=1, type=click.IntRange(1), help="Start there; the device must show its screen.")
@click.option(
    "--timeout", default=5.0, type=click.FloatRange(0, 3600), show_default=True, help="Seconds to wait for a screen."
)
@click.option("--unreviewed", is_flag=True, help="Also run steps that are marked for review.")
@click.option("--dry-run", is_flag=True, help="Make every check that comes before the first move, and stop.")
@click.option("--junit", type=Path, metavar="FILE", help="Write JUnit XML.")
@click.option(
    "--report", type=Path, metavar="FILE", help="The HTML report.  [default: CASE.report.html, or FOLDER/report.html]"
)
@click.option(
    "--film", type=Path, metavar="FILE", help="The simulated run, as .mp4 or .jpg.  [default: beside the report]"
)
@click.pass_context
def replay(
    ctx: click.Context,
    cases: Path,
    robot: str | None,
    adb: str | None,
    webdriver: str | None,
    capabilities: Path | None,
    devices: tuple[str, ...],
    variables: tuple[str, ...],
    launch: str | None,
    setup: Path | None,
    teardown: Path | None,
    from_step: int,
    timeout: float,
    unreviewed: bool,
    dry_run: bool,
    junit: Path | None,
    report: Path | None,
    film: Path | None,
) -> None:
    """Run a case, or a folder of them, on a device. Secrets come from the environment, as SECRET_<NAME>."""
    from maeit.replay.connections import Connections, Rehearsals, driver_for
    from maeit.replay.junit import write_junit
    from maeit.replay.outputs import check_outputs
    from maeit.replay.preflight import Options
    from maeit.replay.report import write_report
    from maeit.replay.suite import Suite, find_cases
    from maeit.robot import default_rig_path

    chosen = sum(option is not None for option in (robot, adb, webdriver))
    if chosen > 1 or not (chosen or devices or dry_run):
        raise click.UsageError("Give one of --robot, --adb and --webdriver.")
    if from_step > 1 and cases.is_dir():
        raise click.UsageError("--from-step is for one case.")
    no_rig = robot == _OWN and not default_rig_path().exists()
    notice = _NO_RIG if no_rig else _SIMULATED if robot == "sim" else None
    paths = find_cases(cases, [path for path in (setup, teardown) if path])
    report = report or (cases / "report.html" if cases.is_dir() else cases.with_suffix(".report.html"))
    film = (film or report.with_name(report.stem.removesuffix(".report") + ".rehearsal.jpg")) if notice else None
    if not dry_run:
        check_outputs(report, junit, film)
    secrets = {name: value for name, value in os.environ.items() if name.startswith("SECRET_")}
    options = Options(_pairs("--var", variables), secrets, timeout, from_step, unreviewed, dry_run)

    with ExitStack() as stack:
        if notice:
            say(notice, err=True)
            rehearsals = Rehearsals(None if dry_run else film)
            connect, name = rehearsals.connect, "the simulated rig"
        else:
            main = _main_driver(robot, adb, webdriver, capabilities)
            others = {device: driver_for(spec) for device, spec in _pairs("--device", devices).items()}
            connect, name = (
                stack.enter_context(Connections(main, others)).connect,
                main.name if main else ", ".join(others),
            )
        suite = Suite(connect if chosen or devices else None, options, launch, setup, teardown)
        results = [_told(result, dry_run) for result in suite.run(paths, _progress)]
        if not dry_run:
            write_report(results, report, name, notice)
            if junit:
                write_junit(results, junit, notice)
    counts: Counter[str] = Counter(result.status for result in results)
    if not dry_run:
        total = ", ".join(f"{counts[status]} {word}" for status, word in _WORDS.items() if counts[status])
        written = [report, junit, *(rehearsals.films[:1] if notice else [])]
        say(f"{total}. Wrote {', '.join(str(path) for path in written if path)}.")
    if notice:
        say(notice)
    ctx.exit(BAD_INPUT if counts["error"] else REHEARSED if no_rig else FAILED if counts["failed"] else 0)


_WORDS = {"passed": "passed", "failed": "failed", "error": "could not run", "skipped": "not run"}


def _main_driver(robot: str | None, adb: str | None, url: str | None, capabilities: Path | None) -> "Driver | None":
    from maeit.case.jsonfile import read_object
    from maeit.drivers import Adb, WebDriver
    from maeit.robot import default_rig_path, open_rig

    if url is not None:
        return WebDriver(url, read_object(capabilities) if capabilities else None)
    if capabilities:
        raise click.UsageError("--capabilities is for --webdriver.")
    if adb is not None:
        return Adb(None if adb == _OWN else adb)
    return None if robot is None else open_rig(default_rig_path() if robot == _OWN else robot)


def _pairs(option: str, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise InputError(f"{option} takes NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in given)


def _progress(name: str, step: "StepResult") -> None:
    status = "" if step.status == "skipped" else f": {step.status}"
    say(f"{name}  {step.number}. {step.words}{status}", err=True)


def _told(result: "CaseResult", dry_run: bool) -> "CaseResult":
    if result.status == "error":
        complain(result.reason if result.reason.startswith(result.name) else f"{result.name}: {result.reason}")
    elif dry_run:
        say(f"READY   {result.name}")
    else:
        say(f"{result.status.upper():8}{result.name}" + f": {result.reason}" * bool(result.reason))
    return result
