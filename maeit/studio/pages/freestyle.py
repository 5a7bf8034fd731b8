"""Pages put together from any controls in any order, so that a detector cannot learn our apps by heart."""

from collections.abc import Callable

from maeit.studio.pages import art, styled, widgets
from maeit.studio.pages.bars import app_bar, keyboard, tab_bar
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import Scene, box, faint, grid, icon, icons, line, middle, spacer, stack, text


def _heading(look: Look) -> str:
    return text(look.phrase(4), look.uniform(1.1, 2.3), f"font-weight:{look.pick(300, 400, 700, 800)}")


def _paragraph(look: Look) -> str:
    return text(look.prose(look.pick(1, 1, 2, 5)), look.uniform(0.7, 1.1), look.maybe(0.4, "opacity:.65"))


def _fields(look: Look) -> str:
    return stack((styled.field(look) for _ in range(look.randint(1, 4))), f"gap:{look.randint(10, 26)}px")


def _buttons(look: Look) -> str:
    count = look.randint(1, 3)
    if look.chance(0.6):
        return stack((styled.button(look) for _ in range(count)), f"margin:0 {look.pick(0, 0, 8, 18)}%")
    place = look.pick("center", "end", "start", "space-between")
    return line((styled.button(look, wide=False) for _ in range(min(count, 2))), f"justify-content:{place}")


def _divider(look: Look) -> str:
    rule = box("", "flex:1;height:1px;background:#8886")
    return line([rule, faint(look.phrase(1)), rule]) if look.chance(0.5) else line(rule)


def _word_row(look: Look) -> str:
    """Short labels side by side, as in a bar of tabs."""
    style = f"white-space:nowrap;font-size:{look.uniform(0.7, 1.3):.2f}em;font-weight:{look.pick(400, 700)}"
    words = (box(look.pick(look.label(), look.action()), style) for _ in range(look.randint(2, 5)))
    return line(words, f"gap:{look.randint(14, 30)}px;justify-content:{look.pick('start', 'space-around')}")


def _tiles(look: Look, lines: int = 2) -> str:
    columns, manner = look.randint(2, 4) + 2 * look.wide, look.randrange(4)
    height, radius = look.width // columns * look.randint(6, 12) // 10, look.pick(0, 8, 16)

    def tile() -> str:
        picture = art.picture(look, height, f"border-radius:{radius}px")
        if manner == 0:
            return widgets.app_icon(look, 48, f"{3 * radius}%")
        return picture if manner == 1 else box(picture + faint(look.phrase(2)), kind="row")

    return grid((tile() for _ in range(columns * lines - look.pick(0, 0, 1))), columns, look.randint(3, 14), "", "grid")


def _shelf(look: Look) -> str:
    px = look.randint(70, 170)
    picture = f"width:{px}px;border-radius:{look.pick(0, 10)}px"
    items = (box(art.picture(look, px, picture) + faint(look.label()), f"width:{px}px", kind="row") for _ in range(9))
    return line(items, "overflow:hidden", "list")


def _card(look: Look) -> str:
    paint = look.pick("border:1px solid #8886", "background:#8882", "box-shadow:0 1px 5px #0005")
    return stack(_blocks(look, _SMALL, look.randint(2, 3)), f"padding:14px;border-radius:{look.pick(2, 12)}px;{paint}")


_SMALL: dict[Callable[[Look], str], float] = {
    _heading: 8,
    _paragraph: 9,
    _fields: 8,
    _buttons: 10,
    styled.link: 4,
    styled.choice: 4,
    styled.icon_row: 4,
    widgets.slider: 0.5,
    lambda look: stack((styled.slider(look) for _ in range(look.randint(1, 4))), f"gap:{look.randint(0, 16)}px"): 3.5,
    styled.characters: 4,
    _word_row: 4,
    _divider: 2,
    lambda look: line([box(look.label()), spacer(), box(look.figure())]): 2,
    lambda look: line([icon(look.symbol(), look.randint(14, 24)), faint(look.phrase(4))], "gap:6px"): 3,
    lambda look: text(look.figure(), look.uniform(1, 4)): 1.5,
}
_ANY = _SMALL | {
    styled.logo: 7,
    styled.tabs: 2,
    styled.pin_dots: 0.5,
    widgets.chips: 1,
    widgets.search: 1.5,
    widgets.dots: 1.5,
    _tiles: 1.5,
    _shelf: 1.5,
    _card: 3,
    lambda look: art.picture(look, look.randint(80, 260)): 3,
    lambda look: box(styled.rows(look, look.randint(3, 5)), "margin:0 -12px;text-align:left", kind="list"): 2.5,
}


def _blocks(look: Look, makers: dict[Callable[[Look], str], float], count: int) -> list[str]:
    return [look.weighted(makers)(look) for _ in range(count)]


def _header(look: Look) -> str:
    lead = icons(look.pick("arrow-left", "chevron-left", "close", "menu", "arrow-left", ""), look.randint(20, 30))
    trail = look.pick("", "", icons(look.symbol()), icons(f"{look.symbol()} {look.symbol()}"), styled.link(look))
    title = look.maybe(0.55, text(look.phrase(2), 1.15, "font-weight:600;white-space:nowrap"))
    bare = line([lead, look.maybe(0.5, spacer()), title, spacer(), trail], "height:54px;padding:0 16px;gap:18px")
    return look.pick(app_bar(look), app_bar(look), bare, bare, bare, "")


def medley(look: Look) -> Scene:
    blocks = _blocks(look, _ANY, look.randint(2, 11))
    blocks.insert(look.randrange(len(blocks) + 1), look.maybe(0.5, spacer()))
    style = f"height:100%;padding:14px {look.randint(12, 36)}px;gap:{look.randint(10, 34)}px;"
    body = stack(blocks, style + look.maybe(0.5, "text-align:center"))
    footer = look.weighted({"": 7, tab_bar(look): 2, keyboard(look): 1.5})
    shade = box("", f"{art.FULL};background:#000{look.randint(2, 9)}")
    backdrops = {
        "": 15,
        art.scenery(look) + shade: 2,
        box("", f"{art.FULL};background:{art.gradient(look, 20, 50)}"): 2,
    }
    return Scene(body, _header(look), footer, look.weighted(backdrops))


def listing(look: Look) -> Scene:
    """A scrolling list or grid, perhaps under a few controls."""
    above = look.maybe(0.35, stack(_blocks(look, _ANY, look.randint(1, 2)), "padding:12px"))
    rows = box(styled.rows(look, look.pick(2, 3, 4, 6, 9, 16, 16)), "flex:1 0 auto", kind="list")
    items = rows if look.chance(0.83) else box(_tiles(look, look.randint(2, 6)), "padding:8px")
    add = widgets.disc(look.symbol(), 56, look.accent, "position:absolute;right:16px;bottom:16px")
    body = stack([above, items, look.maybe(0.15, add)], "height:100%;gap:0")
    return Scene(body, _header(look), look.maybe(0.25, tab_bar(look)))


def dialog(look: Look) -> str:
    """What a dialog or a sheet holds."""
    choices = box(styled.rows(look, look.randint(2, 6)), "margin:0 -16px", kind="list")
    middle_part = [choices] if look.chance(0.35) else _blocks(look, _SMALL, look.randint(1, 3))
    style = f"color:{look.accent};font-weight:500;padding:8px"
    answers = (middle(look.action().upper(), style, "button") for _ in range(look.randint(1, 2)))
    last = look.pick(line(answers, "justify-content:end"), _buttons(look))
    return stack([text(look.phrase(3), 1.25, "font-weight:500"), *middle_part, last], "padding:20px;gap:16px")
