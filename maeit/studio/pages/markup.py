"""The few layout primitives that pages are written in."""

from collections.abc import Iterable
from dataclasses import dataclass

Content = str | Iterable[str]


@dataclass
class Scene:
    """What an app shows. With a `backdrop` the system bars are see-through and drawn in `ink`."""

    body: str
    header: str = ""
    footer: str = ""
    backdrop: str = ""
    overlay: str = ""
    ink: str = "#fff"
    full_screen: bool = False


def box(content: Content = "", style: str = "", cls: str = "", kind: str = "") -> str:
    """A div; `kind` makes it an element in the page's labels."""
    named = {"class": cls, "style": style, "data-kind": kind}
    attributes = "".join(f' {name}="{value}"' for name, value in named.items() if value)
    return f"<div{attributes}>{''.join(content)}</div>"


def line(content: Content, style: str = "", kind: str = "") -> str:
    return box(content, style, "line", kind)


def stack(content: Content, style: str = "", kind: str = "") -> str:
    return box(content, style, "stack", kind)


def middle(content: Content, style: str = "", kind: str = "") -> str:
    return box(content, style, "middle", kind)


def grid(content: Content, columns: int, gap: int = 8, style: str = "", kind: str = "") -> str:
    layout = f"display:grid;grid-template-columns:repeat({columns},minmax(0,1fr));gap:{gap}px"
    return box(content, f"{layout};{style}", kind=kind)


def text(words: str, size: float = 1, style: str = "") -> str:
    return box(words, f"font-size:{size:.2f}em;{style}")


def faint(words: str) -> str:
    return box(words, cls="faint single")


def spacer() -> str:
    return box(cls="grow")


def icon(name: str, px: float = 24, style: str = "", kind: str = "") -> str:
    return box("", f"font-size:{px:.0f}px;{style}", f"mdi mdi-{name}", kind)


def icons(names: str, px: float = 24) -> str:
    """Tappable icons, named in one string."""
    return "".join(icon(name, px, kind="icon") for name in names.split())
