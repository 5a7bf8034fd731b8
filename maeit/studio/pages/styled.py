"""Controls in an app's own style, as most apps restyle their kit. One page keeps to one style."""

from maeit.studio.pages import art, widgets
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import box, faint, icon, line, middle, spacer, stack, text


def _manner(look: Look, name: str) -> Look:
    """Dice that fall the same way for every control of this name on the page."""
    return Look(f"{look.name}/{name}")


def _cased(look: Look, words: str) -> str:
    return look.pick(words, words, words.upper())


def button(look: Look, wide: bool = True) -> str:
    own = _manner(look, "button")
    fill = look.pick(look.accent, look.accent, look.colour(25, 60), art.gradient(look), look.ink)
    paint = look.weighted(
        {
            f"background:{fill};color:{look.paper if fill == look.ink else '#fff'}": 8,
            f"border:{own.pick(1, 1, 2)}px solid {look.pick(look.accent, '#888', '#8886')}": 4,
            f"background:color-mix(in srgb,{look.accent} 18%,#0000);color:{look.accent}": 1.5,
            f"background:#8883;color:{look.pick('#999', '#fff', 'inherit')}": 2,
            "background:var(--card);color:var(--ink);box-shadow:0 1px 5px #0005": 1.5,
        }
    )
    height = own.randint(38, 60) if wide else look.randint(26, 44)
    shape = f"height:{height}px;padding:0 {height // 2.5}px;border-radius:{own.pick(0, 3, 6, 10, 40, 40)}px"
    words = _cased(own, look.pick(look.action(), look.action(), look.phrase(3)))
    mark = look.maybe(0.25, icon(look.symbol(), 21, look.maybe(0.4 * wide, "position:absolute;left:18px")))
    letters = f"font-weight:{own.pick(400, 500, 700)};font-size:{own.uniform(0.8, 1.15):.2f}em;white-space:nowrap"
    return line([mark, box(words)], f"{paint};{shape};{letters};position:relative;justify-content:center", "button")


def link(look: Look) -> str:
    style = f"color:{look.pick(look.accent, 'inherit')};{look.maybe(0.4, 'text-decoration:underline')}"
    return text(_cased(look, look.phrase(4)), look.uniform(0.75, 1), style)


def field(look: Look) -> str:
    own = _manner(look, "field")
    edge = look.pick(f"2px solid {look.accent}", *[f"1px solid {own.pick('#888', '#8886', '#8884')}"] * 4)
    inset = f"padding:0 14px;border-radius:{own.pick(0, 4, 8, 12, 30)}px"
    frame = own.pick(
        f"border-bottom:{edge};padding:0 {own.pick(0, 4)}px",
        f"border-bottom:{edge}",
        f"border:{edge};{inset}",
        f"border:{edge};{inset};background:var(--card);color:var(--ink)",
        f"background:{own.pick('#8881', '#8882', '#8883')};{inset}",
        f"background:#8882;border-bottom:{edge};padding:0 14px;border-radius:4px 4px 0 0",
    )
    hidden = box(look.pick("•", "•", "•", "●", "*") * look.randint(2, 12), f"letter-spacing:{look.pick(0, 1, 4)}px")
    value = look.weighted({box(look.phrase(3), "opacity:.5", "single"): 5, box(look.phrase(2), "", "single"): 2, "": 2})
    value = hidden if look.chance(0.22) else value
    caret = look.maybe(0.15, box("", f"width:2px;height:20px;margin-left:-10px;background:{look.accent}"))
    lead = own.maybe(0.25, icon(look.symbol(), 22, "opacity:.6"))
    trail = look.maybe(0.3, icon(look.pick("eye", "eye-off", "close-circle", "menu-down", "chevron-down"), 22))
    entry = line([lead, value, caret, spacer(), trail], f"height:{own.randint(36, 58)}px;{frame}", "input")
    notch = "position:absolute;top:-9px;left:10px;padding:0 4px;background:var(--paper)"
    caption = own.pick("", "", text(look.phrase(2), 0.82, "margin-bottom:4px"), text(look.label(), 0.75, notch))
    return box(caption + entry + look.maybe(0.12, faint(look.prose())), "position:relative")


def toggle(look: Look, manner: str = "") -> str:
    own, on = _manner(look, f"toggle{manner}"), look.chance(0.45)
    ink = look.accent if on else own.pick("#888", "#aaa", "#666")
    if own.chance(0.45):
        pair = own.pick(("checkbox-blank-outline", "checkbox-marked"), ("radiobox-blank", "radiobox-marked"))
        return icon(pair[on], own.randint(20, 28), f"color:{ink}", "toggle")
    track, knob = own.pick((14, 20), (14, 20), (31, 27), (30, 18), (22, 18))
    thin = knob > track
    paint = f"background:{ink if on and thin else '#fff'};box-shadow:0 1px 3px #0007"
    dot = box("", f"flex:none;width:{knob}px;height:{knob}px;border-radius:50%;{paint}")
    rail = f"background:color-mix(in srgb,{ink} {50 if thin or not on else 100}%,#0000);padding:0 {2 * (not thin)}px"
    shape = f"width:{max(track, knob) * 1.75}px;height:{track}px;border-radius:20px"
    return box(line(dot, f"{shape};{rail};justify-content:{'end' if on else 'start'}"), "padding:3px 0", kind="toggle")


def slider(look: Look) -> str:
    """Often at its very end, where little more than the knob shows."""
    own = _manner(look, "slider")
    px, track, colour = own.randint(10, 24), own.pick(1, 2, 2, 4, 8), own.pick(look.accent, own.colour())
    parts = [
        box("", f"flex:{look.pick(0, 0, 999, *[look.uniform(0.1, 5)] * 3)};height:{track}px;background:{colour}"),
        box("", f"width:{px}px;height:{px}px;border-radius:50%;background:{colour}"),
        box("", f"flex:1;height:{track}px;background:#888{own.pick(2, 3, 6)}"),
    ]
    caption = own.pick("", box(look.character()), box(look.label()), icon(look.symbol(), 22))
    value = own.maybe(0.5, box(str(look.pick(0, look.randrange(256))), "width:2em;text-align:right"))
    return line([caption, line(parts, "gap:0;height:26px;flex:1", "slider"), value])


def characters(look: Look) -> str:
    """Lone letters and digits: bare, or on buttons of any shape."""
    count, size, framed = look.randint(2, 8), look.uniform(0.8, 2.4), look.chance(0.6)
    height, fill = look.pick(44, 60, look.randint(40, 280)), look.pick("#8883", look.accent, "")
    shape = f"flex:1;min-width:0;height:{height}px;border-radius:{look.pick(0, 6, 30)}px;font-size:{size:.1f}em"

    def one() -> str:
        paint = f"background:{fill or look.colour()};{'color:#fff' * (fill != '#8883')}"
        return middle(look.character(), f"{shape};{paint}", "button") if framed else text(look.character(), size)

    return line((one() for _ in range(count)), f"justify-content:space-around;gap:{look.randint(2, 14)}px")


def choice(look: Look) -> str:
    parts = [toggle(look), box(look.pick(look.label(), look.prose()), "font-size:.9em", "grow")]
    return line(parts[:: _manner(look, "choice").pick(1, 1, -1)])


def logo(look: Look) -> str:
    px = look.randint(36, 130)
    return middle(
        look.pick(
            icon(look.symbol(), px, f"color:{look.colour()}", "image"),
            widgets.disc(look.symbol(), px, look.colour(), f"border-radius:{look.pick(22, 50)}%", "image"),
            art.sticker(look, px),
            art.picture(look, px, f"width:{px}px;border-radius:{look.pick(8, 50)}%"),
            art.illustration(look, 2 * px),
            art.illustration(look, 2 * px),
        )
    )


def rows(look: Look, count: int) -> str:
    """Rows of one design: ruled, bare or on cards."""
    own = Look(str(look.random()))
    lead, trail = own.randrange(7), own.randrange(8)
    details, px, shade = own.pick(0, 0, 0, 1, 1, 2), own.randint(34, 72), own.pick("opacity:.6", f"color:{look.accent}")
    frame = own.pick(
        "",
        "",
        "border-bottom:1px solid #8884",
        "border-bottom:1px solid #8883",
        "margin:8px 12px;border-radius:10px;border:1px solid #8885",
        "margin:8px 10px;border-radius:4px;background:var(--card);color:var(--ink);box-shadow:0 1px 4px #0005",
    )
    style = f"padding:{own.randint(8, 19)}px 16px;gap:{own.randint(10, 32)}px;{frame}"
    size, weight, round_ = own.uniform(0.85, 1.3), own.pick(400, 400, 600), own.pick(0, 15, 50)

    def row() -> str:
        leads = [
            icon(look.symbol(), 24, shade),
            icon(look.symbol(), 26, shade),
            art.picture(look, px, f"width:{px}px;border-radius:{round_}%"),
            widgets.disc(look.symbol(), px * 3 // 4, look.colour(), f"border-radius:{round_}%", "image"),
            toggle(look, "lead"),
        ]
        trails = [
            icon("chevron-right", 24, shade),
            icon(look.pick("dots-vertical", look.symbol()), 22, shade),
            look.maybe(0.6, toggle(look)),
            faint(look.figure()),
            button(look, wide=False),
        ]
        words = box(look.phrase(3), f"font-size:{size:.2f}em;font-weight:{weight}", "single")
        words += "".join(look.maybe(0.8, box(look.prose(), "opacity:.6;font-size:.85em")) for _ in range(details))
        return line([*leads[lead : lead + 1], box(words, cls="grow"), *trails[trail : trail + 1]], style, "row")

    def heading() -> str:
        return text(look.label(), 0.85, f"padding:16px 16px 6px;font-weight:500;{shade}")

    titled = own.pick(0, 0, 0.25)
    return "".join(look.maybe(titled, heading()) + row() for _ in range(count))


def tabs(look: Look) -> str:
    count = look.randint(2, 4)
    lit = look.pick("border-bottom:2px solid", f"background:{look.accent};color:#fff;border-radius:8px")
    marks = look.sample([lit, *["opacity:.7"] * (count - 1)], count)
    return line((middle(box(look.label(), cls="single"), f"flex:1;height:42px;{m}", "button") for m in marks), "gap:0")


def icon_row(look: Look) -> str:
    px, named, filled = look.randint(18, 40), look.chance(0.5), look.chance(0.4)

    def one() -> str:
        face = widgets.disc(look.symbol(), px + 16, look.colour()) if filled else icon(look.symbol(), px)
        return stack([face, faint(look.label())], "align-items:center;gap:4px;min-width:0") if named else face

    return line((one() for _ in range(look.randint(2, 5))), "justify-content:space-around")


def pin_dots(look: Look) -> str:
    """A passcode being typed."""
    count, px = look.pick(4, 6), look.randint(9, 16)
    typed, dot = look.randint(1, count), f"width:{px}px;height:{px}px;border-radius:50%;border:1px solid;background:"
    dots = (box("", dot + ("currentColor" if i < typed else "none")) for i in range(look.pick(count, max(typed, 2))))
    return middle(line(dots, f"gap:{look.randint(8, 24)}px", "dots"))
