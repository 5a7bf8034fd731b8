"""Car dashboards and the small displays of appliances and watches."""

from maeit.studio.pages import art, system, widgets
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import Scene, box, faint, grid, icon, icons, line, middle, spacer, stack, text


def _title(look: Look) -> str:
    parts = [icons(look.pick("home", "chevron-left", "menu"), 22), box(look.label(), cls="grow single")]
    parts += [icon(look.pick("wifi", "bluetooth"), 18), box(look.time())]
    return line(parts, f"padding:5px 10px;background:{look.bar};color:{look.bar_ink};border-bottom:1px solid #8885")


def _map(look: Look) -> str:
    turn = [icon("arrow-left-top", 44), text(f"{look.randint(1, 9)}00 m", 1.3)]
    sign = line(
        turn, "position:absolute;left:12px;top:12px;padding:12px;border-radius:8px;background:#176b45;color:#fff"
    )
    return box(art.street_map(look) + sign, "position:relative;height:100%", kind="image")


def _media(look: Look) -> str:
    name = look.pick(look.label(), f"FM {look.uniform(88, 108):.1f}")
    cover = art.picture(look, min(look.height, look.width) // 4, "aspect-ratio:1;border-radius:8px")
    keys = line(icons("skip-previous pause skip-next", min(look.height // 9, 48)), "gap:26px")
    parts = [cover, text(name, 1.3), widgets.slider(look), keys]
    return middle(parts, "height:100%;padding:0 20px;justify-content:space-evenly")


def _gauge(look: Look) -> str:
    side = min(look.height, look.width)
    keys = line((widgets.disc(name, side // 7, look.accent) for name in ("minus", "power", "plus")), "gap:20px")
    return middle([art.dial(look, side * 2 // 5), faint(look.label()), keys], "height:100%;gap:6px")


def _menu(look: Look) -> str:
    return widgets.rows(look, 2)


def _levels(look: Look) -> str:
    levels = (line([icon(look.symbol(), 28), widgets.slider(look), box(str(look.randrange(99)))]) for _ in range(3))
    keys = grid([widgets.button(look), widgets.grey_button(look)], 2)
    return stack([*levels, keys], "height:100%;padding:0 14px;gap:0;justify-content:space-evenly")


def _tiles(look: Look) -> str:
    return system.tiles(look).body


def _apps(look: Look) -> str:
    columns = 4 if look.width > 400 else 3
    px = min(look.width // (columns + 2), look.height // 5)
    return grid((widgets.app_icon(look, px, "23%") for _ in range(2 * columns)), columns, 6, "height:100%", "grid")


def _code(look: Look) -> str:
    pad = widgets.keypad("1 2 3 4 5 6 7 8 9 C 0 OK", 3, "border-radius:4px", 4, ("#8885",))
    return stack([middle(text(str(look.randrange(9999)), 1.6)), pad], "height:100%;padding:6px;gap:4px")


def _trend(look: Look) -> str:
    reading = line([text(f"{look.uniform(5, 99):.1f} °C", 2), spacer(), widgets.toggle(look)])
    return stack([reading, art.chart(look, look.height * 2 // 5)], "padding:10px")


def dashboard(look: Look) -> Scene:
    if look.chance(0.4):
        body = look.pick(_tiles, _apps, _map)(look)
    else:
        panes = look.sample([_map, _media, _gauge, _menu, _levels], 3 if look.width > 1100 else 2)
        framed = (box(pane(look), "overflow:hidden;border-radius:12px;background:#8882") for pane in panes)
        body = grid(framed, len(panes) if look.wide else 1, 8, "height:100%;padding:8px;grid-auto-rows:minmax(0,1fr)")
    keys = icons(" ".join(look.sample(["home", "navigation", "music", "phone", "car", "fan", "apps"], 5)), 36)
    if look.wide and look.chance(0.35):
        rail = middle(keys, "width:84px;height:100%;justify-content:space-around;background:#8883")
        return Scene(line([rail, box(body, "height:100%", "grow")], "height:100%;gap:0"), _title(look))
    heat = text(f"{look.randint(17, 26)}°", 1.4)
    return Scene(
        body, _title(look), line([heat, keys, heat], "height:66px;justify-content:space-around;background:#8882")
    )


def appliance(look: Look) -> Scene:
    body = look.pick(_tiles, _tiles, _apps, _gauge, _menu, _levels, _code, _trend, _media)(look)
    return Scene(body, look.maybe(0.85, _title(look)))
