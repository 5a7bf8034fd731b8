"""The results as JUnit XML: a suite for each case, and a test for each step."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from maeit.files import atomic
from maeit.replay.results import CaseResult

_TAGS = {"failed": "failure", "error": "error", "skipped": "skipped"}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def write_junit(results: Sequence[CaseResult], path: Path, rehearsed: str | None) -> None:
    """`rehearsed` says that no device was tested. Such steps count as skipped, so that no dashboard turns green."""
    root = Element("testsuites", name="maeit replay")
    for result in results:
        name = _legal(result.name)
        suite = SubElement(root, "testsuite", name=name, time=f"{result.seconds:.2f}")
        for step in result.steps:
            title = _legal(f"{step.number}. {step.words}")
            test = SubElement(suite, "testcase", classname=name, name=title, time=f"{step.seconds:.2f}")
            if step.status != "passed" or rehearsed:
                reason = _legal(" ".join(filter(None, (rehearsed, step.reason))) or "not run")
                SubElement(test, _TAGS.get(step.status, "skipped"), message=reason).text = reason
        if result.trouble or not result.steps:
            test, reason = (
                SubElement(suite, "testcase", classname=name, name="the case"),
                _legal(result.trouble or "not run"),
            )
            SubElement(test, "error" if result.trouble else "skipped", message=reason).text = reason
    for node in (*root, root):
        node.attrib |= {count: str(len(node.findall(f".//{tag}"))) for count, tag in _COUNTS.items()}
    indent(root)
    with atomic(path) as draft:
        ElementTree(root).write(draft, "utf-8", xml_declaration=True)


def _legal(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)
