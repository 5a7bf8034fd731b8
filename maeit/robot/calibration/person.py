"""Whoever stands at the rig."""

from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

Task: TypeAlias = Literal[
    "agree", "choose", "margin", "clear", "dots", "show", "corner", "park", "close", "open", "least turn", "most turn"
]


@dataclass(frozen=True)
class Request:
    """`task` and `index` tell a simulated person what `text` tells a real one."""

    task: Task
    text: str
    index: int = 0


class Person(Protocol):
    def tell(self, text: str) -> None: ...

    def ask(self, request: Request) -> str:
        """The line that they typed."""


def agrees(person: Person, question: str) -> bool:
    """Only a yes is one."""
    return person.ask(Request("agree", f"{question} [y/N]")).strip().lower() in ("y", "yes")
