"""Everyday apps for phones and tablets."""

from maeit.studio.pages import art, freestyle, widgets
from maeit.studio.pages.bars import app_bar, keyboard, tab_bar
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import Scene, box, faint, grid, icon, icons, line, middle, spacer, stack, text


def _framed(look: Look, body: str, tabs: float = 0.5) -> Scene:
    corner = "position:absolute;z-index:9;right:16px;bottom:16px;box-shadow:0 3px 6px #0005"
    add = look.maybe(0 if look.ios else 0.22, widgets.disc("plus", 56, look.pick(look.accent, "#ff4081"), corner))
    return Scene(body + add, app_bar(look), look.maybe(tabs, tab_bar(look)))


def settings(look: Look) -> Scene:
    body = look.maybe(0.25, box(widgets.search(look), "padding:10px 16px")) + widgets.rows(look, look.pick(1, 3, 4, 4))
    return _framed(look, grid([box(body), box(widgets.rows(look, 4))], 2) if look.width > 700 else body, 0.25)


def inbox(look: Look) -> Scene:
    return _framed(look, widgets.rows(look, 1, people=True))


def chat(look: Look) -> Scene:
    sides = ("align-self:start;background:#8883", "align-self:end;color:#fff;background:var(--accent)")
    shape = f"max-width:72%;padding:8px 12px;border-radius:{look.pick(6, 18)}px;"
    bubbles = (box(look.prose(look.pick(1, 1, 2)), shape + look.choice(sides)) for _ in range(look.randint(3, 12)))
    entry = box(faint(look.label()), "padding:9px 14px;border-radius:20px;background:#8882", "grow", "input")
    footer = line([icons("plus"), entry, widgets.disc("send", 38, look.accent)], "padding:8px;background:var(--card)")
    return Scene(stack(bubbles, "padding:12px", "list"), app_bar(look), footer + look.maybe(0.5, keyboard(look)))


def feed(look: Look) -> Scene:
    columns, height = 1 + look.width // 560, look.randint(120, 260)
    kind = "grid" if columns > 1 else "list"
    cards = grid((widgets.card(look, height) for _ in range(4 * columns)), columns, 12, "", kind)
    return _framed(look, stack([look.maybe(0.4, widgets.chips(look)), cards], f"padding:{look.pick(0, 10, 14)}px"))


def shop(look: Look) -> Scene:
    columns = look.width // 180
    banner = look.maybe(0.6, art.picture(look, 130, "border-radius:10px") + widgets.shortcuts(look, look.pick(4, 8)))
    goods = grid((widgets.card(look, 130, priced=True) for _ in range(3 * columns)), columns, kind="grid")
    return _framed(look, stack([widgets.search(look), banner, goods], "padding:10px"), 0.8)


def gallery(look: Look) -> Scene:
    columns = look.pick(2, 3, 3, 4) + 2 * look.wide
    pictures = (art.picture(look, look.width // columns) for _ in range(look.randint(5, 22)))
    return _framed(look, grid(pictures, columns, 3, kind="grid"))


def form(look: Look) -> Scene:
    logo = middle([widgets.disc(look.symbol(), 76, look.accent, kind="image"), text(look.label(), 1.7)], "gap:10px")
    parts = [look.maybe(0 if look.wide else 0.6, logo), *(widgets.field(look) for _ in range(look.randint(2, 4)))]
    parts += [look.maybe(0.5, line([widgets.check(look), faint(look.prose())])), widgets.button(look)]
    parts.append(look.maybe(0.5, widgets.button(look, "hollow")))
    body = stack(parts, f"padding:{look.randint(12, look.height // 9)}px 24px;gap:16px;max-width:520px;margin:auto")
    return Scene(body, look.maybe(0.65, app_bar(look)), look.maybe(0.5, keyboard(look)))


def onboarding(look: Look) -> Scene:
    pitch = [art.sticker(look, look.height // 5), text(look.label(), 1.8, "font-weight:700"), box(look.prose(2))]
    body = [middle(pitch, "flex:1;gap:14px"), widgets.dots(look), widgets.button(look)]
    backdrop = look.maybe(0.3, box("", f"{art.FULL};background:{art.gradient(look, 25, 50)}"))
    return Scene(stack(body, "height:100%;padding:28px;gap:22px"), backdrop=backdrop)


def splash(look: Look) -> Scene:
    logo = look.pick(icon(look.symbol(), 100, kind="image"), art.sticker(look, 90))
    body = middle([logo, text(look.label(), 1.9, "font-weight:600")], "height:88%") + middle(faint("v2.4.1"))
    return Scene(body, backdrop=look.maybe(0.65, box("", f"{art.FULL};background:{look.accent}")))


def hobby(look: Look) -> Scene:
    """A first app: default controls, loosely placed, and much empty page."""

    def buttons() -> str:
        return line((widgets.grey_button(look) for _ in range(look.randint(1, 3))), "justify-content:space-evenly")

    parts = [
        buttons(),
        buttons(),
        stack(widgets.grey_button(look) for _ in range(look.randint(1, 4))),
        stack(faint(look.label()) + widgets.slider(look) for _ in range(look.randint(1, 3))),
        middle(text(f"{look.label()}: {look.randrange(300)}", look.uniform(1, 2))),
        line([box(look.label()), spacer(), widgets.toggle(look)]),
        widgets.field(look),
    ]
    picture = look.pick(art.sticker(look, look.randint(70, 150)), art.picture(look, 180, "margin:0 12%"), "")
    body = [picture, *look.sample(parts, look.randint(2, 5))]
    return Scene(stack(body, f"padding:16px;gap:{look.randint(10, 40)}px"), app_bar(look, plain=True))


def blank(look: Look) -> Scene:
    notice = middle([icon(look.symbol(), 70, "opacity:.25"), faint(look.prose())], "height:85%")
    scene = _framed(look, look.pick("", notice, box(look.prose(), "padding:16px")), 0.25)
    scene.footer = look.maybe(0.25, keyboard(look)) or scene.footer
    return scene


def stats(look: Look) -> Scene:
    def tile(inside: str) -> str:
        return box(faint(look.label()) + inside, "padding:12px;border-radius:12px;background:#8882")

    figures = grid((tile(text(f"{look.randrange(9999):,}", 1.7)) for _ in range(look.pick(2, 4))), 2)
    dials = line((art.dial(look, 130) for _ in range(2)), "justify-content:space-evenly")
    parts = [figures, dials, tile(art.chart(look, 170)), art.chart(look, 200), widgets.rows(look, 1)]
    return _framed(look, stack(look.sample(parts, look.randint(2, 5)), "padding:12px"))


def article(look: Look) -> Scene:
    site = faint(f"{look.pick('news', 'blog', 'wiki')}.example.com")
    address = line([icon("lock", 14), site], "flex:1;padding:8px 14px;border-radius:18px;background:#8883", "input")
    header = line([address, icons("refresh dots-vertical")], f"padding:8px;background:{look.bar};color:{look.bar_ink}")
    parts = [text(look.prose(), 1.6, "font-weight:700;line-height:1.15"), look.maybe(0.7, art.picture(look, 190))]
    parts += [box(look.prose(look.randint(2, 6))) for _ in range(look.randint(2, 5))]
    tools = icons("chevron-left chevron-right export-variant book-open-outline checkbox-multiple-blank-outline")
    footer = line(tools, "height:44px;justify-content:space-around;color:#007aff;background:var(--card)") * look.ios
    return Scene(stack(parts, "padding:16px;" + look.maybe(0.4, "font-family:Liberation Serif")), header, footer)


def calendar(look: Look) -> Scene:
    today, mark = look.randint(1, 30), "background:var(--accent);color:#fff;border-radius:22px"
    days = [middle(faint(day)) for day in "MTWTFSS"] + [box()] * look.randrange(6)
    days += [middle(str(day), "height:44px;" + mark * (day == today), "button") for day in range(1, 31)]
    return _framed(look, grid(days, 7, 4, "padding:12px", "grid") + widgets.rows(look, 1))


def player(look: Look) -> Scene:
    keys = [icons("shuffle skip-previous", 30), widgets.disc("play", 64, look.accent), icons("skip-next repeat", 30)]
    cover = art.picture(look, look.height * 2 // 5, f"border-radius:{look.pick(0, 12)}px")
    parts = [cover, text(look.label(), 1.4) + faint(look.prose()), widgets.slider(look)]
    parts.append(line(keys, "justify-content:space-between"))
    return Scene(stack(parts, "height:100%;padding:0 26px;gap:0;justify-content:space-evenly"), app_bar(look))


def navigation(look: Look) -> Scene:
    float_ = "background:var(--card);color:var(--ink);box-shadow:0 1px 6px #0005"
    pin = icon("map-marker", 44, f"position:absolute;color:#e43;left:{look.randint(20, 70)}%;top:35%", "icon")
    locate = widgets.disc("crosshairs-gps", 52, look.accent, "position:absolute;right:14px;bottom:18px")
    sheet = stack([text(look.label(), 1.3), faint(look.prose()), widgets.button(look)], f"padding:16px;{float_}")
    body = box(widgets.search(look, float_), "padding:12px;max-width:420px") + pin + locate
    return Scene(body, footer=look.pick(sheet, tab_bar(look), ""), backdrop=art.street_map(look), ink=look.ink)


def overlay(look: Look) -> str:
    """A dialog, sheet, drawer or menu, to lie over any app."""
    choices = [
        line([icon(look.symbol(), 24, "opacity:.6"), box(look.label())], "padding:13px 18px;gap:24px", "row")
        for _ in range(8)
    ]
    answer = "color:var(--accent);font-weight:500;padding:12px;" + "flex:1;border-top:1px solid #8885" * look.ios
    answers = line((middle(look.action(), answer, "button") for _ in range(2)), "justify-content:end;gap:0")
    question = stack([text(look.label(), 1.2, "font-weight:600"), box(look.prose(2))], "padding:20px")
    centred = f"left:50%;top:50%;translate:-50% -50%;width:{280 if look.ios else 310}px;"
    dialog = centred + ("border-radius:14px;text-align:center" if look.ios else f"border-radius:{look.pick(3, 24)}px")
    user = [widgets.disc("account", 60, "#fff5", kind="image"), box(look.label())]
    profile = stack(user, f"padding:44px 18px 14px;color:#fff;background:{look.accent}")
    inside, place, shade = look.pick(
        (question + answers, dialog, "#0008"),
        (freestyle.dialog(look), dialog, "#0006"),
        (freestyle.dialog(look), dialog, "#0009"),
        (freestyle.dialog(look), "inset:auto 0 0;border-radius:16px 16px 0 0", "#0007"),
        (
            box(choices[: look.randint(3, 6)], kind="list"),
            "inset:auto 0 0;padding:12px 0 24px;border-radius:16px 16px 0 0",
            "#0007",
        ),
        (profile + box(choices, kind="list"), "inset:0 auto 0 0;width:290px", "#0008"),
        (box(choices[: look.randint(2, 6)], kind="list"), "right:6px;top:34px;width:220px;border-radius:4px", "#0000"),
    )
    paint = f"background:{'#2c2c2e' if look.dark else '#fff'};color:var(--ink);box-shadow:0 4px 18px #0006"
    sheet = box(inside, f"position:absolute;{paint};{place}", kind="dialog")
    return box(sheet, f"background:{shade};z-index:5", "cover overlay")
