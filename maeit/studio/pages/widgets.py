"""Controls, in the page's UI kit."""

from maeit.studio.pages import art
from maeit.studio.pages.kits import FRAMEWORK7
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import box, faint, grid, icon, line, middle, text


def button(look: Look, shape: str = "") -> str:
    return look.kit.button.format(text=look.action(), shape=shape or look.pick("", "", "pill"))


def grey_button(look: Look) -> str:
    """Android's unstyled button."""
    fill = "#5a595b" if look.dark else "#d6d7d7"
    style = f"background:{fill};padding:10px 18px;border-radius:2px;box-shadow:0 1px 2px #0005;font-size:14px"
    return middle(look.action().upper(), f"{style};font-weight:500", "button")


def disc(name: str, px: int, fill: str, style: str = "", kind: str = "button") -> str:
    shape = f"flex:none;width:{px}px;height:{px}px;border-radius:50%;background:{fill};color:#fff"
    return middle(icon(name, px * 0.56), f"{shape};{style}", kind)


def field(look: Look) -> str:
    return look.kit.field.format(text=look.label())


def search(look: Look, style: str = "background:#8882") -> str:
    shape = f"padding:9px 14px;border-radius:{look.pick(4, 10, 24)}px;{style}"
    return line([icon("magnify", 20), box(faint(look.label()), cls="grow"), icon("microphone", 20)], shape, "input")


def toggle(look: Look) -> str:
    return look.kit.toggle.format(on=look.pick("", "checked"))


def check(look: Look) -> str:
    return look.kit.check.format(on=look.pick("", "checked"))


def slider(look: Look) -> str:
    knob = "background:#fff;box-shadow:0 1px 4px #0007" if look.ios else "background:var(--accent)"
    parts = [
        box("", f"width:{look.randint(5, 85)}%;height:4px;background:var(--accent)"),
        box("", f"width:20px;height:20px;border-radius:50%;{knob}"),
        box("", "flex:1;height:4px;background:#8886"),
    ]
    return line(parts, "gap:0;height:32px;width:100%", "slider")


def chips(look: Look) -> str:
    style = "padding:6px 14px;border-radius:18px;font-size:.85em;white-space:nowrap;background:"
    fills = ["var(--accent);color:#fff", *["#8883"] * 4]
    return line((box(look.label(), style + fill, kind="button") for fill in fills), "gap:8px")


def dots(look: Look) -> str:
    count = look.randint(2, 5)
    lit = look.randrange(count)
    dot = "width:7px;height:7px;border-radius:50%;background:currentColor;opacity:"
    return line((box("", dot + ("1" if i == lit else ".35")) for i in range(count)), "justify-content:center;gap:8px")


def rows(look: Look, groups: int, people: bool = False) -> str:
    """Lists whose rows share one style, as within one app."""
    lead = "avatar" if people else look.pick("", "plain", "plain", "tile")
    detailed, controls = people or look.chance(0.2 if look.ios else 0.55), look.pick(0, 0.3, 0.7)
    shape, control = look.pick("", "inset"), look.pick(toggle, toggle, check)

    def row() -> str:
        first = ""
        if lead == "avatar":
            first = art.picture(look, 46, "width:46px;border-radius:50%")
        elif lead == "tile":
            first = disc(look.symbol(), 30, look.colour(), "border-radius:7px" if look.ios else "", "image")
        elif lead:
            first = icon(look.symbol(), 24, "opacity:.65")
        if first and look.kit is FRAMEWORK7:
            first = box(first, cls="item-media")
        last = control(look) if look.chance(controls) else icon("chevron-right", 22, "opacity:.4") * look.ios
        words = look.label() + faint(look.prose()) * detailed
        return look.kit.row.format(lead=first, text=words, trail=faint(look.time()) if people else last)

    def heading() -> str:
        return text(look.label(), 0.85, f"padding:10px 16px 6px;color:{'#888' if look.ios else look.accent}")

    titled = groups > 1 and look.chance(0.6)
    lists = (
        heading() * titled
        + look.kit.rows.format(shape=shape, rows="".join(row() for _ in range(14 if people else look.randint(3, 6))))
        for _ in range(groups)
    )
    return box(lists, kind="list")


def card(look: Look, height: int, priced: bool = False) -> str:
    words = text(look.label(), 1.1, "font-weight:600") + faint(look.prose())
    if priced:
        words += text(f"${look.randint(2, 199)}.99", 1.1, "color:#e5432e;font-weight:700")
    return look.kit.card.format(picture=art.picture(look, height), text=words)


def app_icon(look: Look, px: int, radius: str, named: bool = True) -> str:
    hue = look.pick(0, 25, 45, 130, 140, 200, 210, 215, 270, 335)
    fill, face = look.pick(
        (f"linear-gradient(hsl({hue} 90% 62%),hsl({hue} 85% 46%))", icon(look.symbol(), px * 0.62)),
        (look.colour(), icon(look.symbol(), px * 0.6)),
        ("#fff", icon(look.symbol(), px * 0.66, f"color:{look.colour()}")),
        (look.pick("#fff", "#222", "#999", look.colour()), look.emoji()),
    )
    if radius == "0":
        fill, face = "none", text(look.emoji(), 1.35)
    shape = f"width:{px}px;height:{px}px;border-radius:{radius};background:{fill};font-size:{px * 0.6:.0f}px;color:#fff"
    badge = "position:absolute;right:-5px;top:-5px;width:20px;border-radius:10px;background:#f33;font-size:14px"
    tile = middle(face + look.maybe(0.07, box(str(look.randint(1, 9)), badge)), f"{shape};position:relative", "image")
    return middle(tile + box(look.label(), "font-size:12px;margin-top:4px", "single") * named, kind="row" * named)


def shortcuts(look: Look, count: int) -> str:
    return grid((app_icon(look, 44, "50%") for _ in range(count)), 4, 12, kind="grid" * (count > 4))


def keypad(labels: str, columns: int, style: str, gap: int = 6, fills: tuple[str, ...] = ("#8883",)) -> str:
    """Keys that share out their parent's height; `fills` repeats along them."""
    keys = (middle(key, f"background:{fills[i % len(fills)]};{style}", "key") for i, key in enumerate(labels.split()))
    return grid(keys, columns, gap, "flex:1;min-height:0;grid-auto-rows:minmax(0,1fr)", "keyboard")
