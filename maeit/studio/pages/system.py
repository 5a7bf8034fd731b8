"""Launchers, lock screens, the tools that come with a device, and games."""

from maeit.studio.pages import art, styled, widgets
from maeit.studio.pages.bars import app_bar, keyboard, tab_bar
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import Scene, box, faint, grid, icon, icons, line, middle, spacer, stack, text

BLACK = box("", f"{art.FULL};background:#000")
DIAL_KEYS = "1 2 3 4 5 6 7 8 9 * 0 #"


def _clock(look: Look, size: float) -> str:
    day = f"{look.pick('Monday', 'Friday', 'Sun')}, {look.pick('March', 'June', 'Oct')} {look.randint(1, 28)}"
    time = text(look.time(), size, f"font-weight:{look.pick(200, 300, 400, 600)};line-height:1.1")
    return middle([time, box(day)], "padding:20px")


def launcher(look: Look) -> Scene:
    columns = 6 if look.wide else 4 if look.ios else look.pick(4, 4, 5)
    px = 60 if look.ios else look.randint(46, 56)
    radius = "23%" if look.ios else look.pick("50%", "50%", "30%", "18%", "0")
    sparse = not look.ios and look.chance(0.6)
    lines = min((look.height - 160) // 92, 6)
    lines = min(look.randint(1, 3), lines - 1) if sparse else look.pick(lines, lines, look.randint(2, lines))
    apps = (widgets.app_icon(look, px, radius) for _ in range(lines * columns - look.pick(0, 0, 1, 2, 3)))
    page = grid(apps, columns, 0, f"row-gap:{12 if look.form == 'phone' else 44}px", "grid" * (lines > 1))
    search = widgets.search(look, "background:#fffe;color:#555;margin:0 8px")
    parts = (
        [look.maybe(0.5, search), look.maybe(0.7, _clock(look, 3.6)), spacer(), page] if sparse else [page, spacer()]
    )
    tray = look.pick("margin:0 10px 4px;border-radius:30px;", "") + "background:#fff5" if look.ios else ""
    named = not tray.startswith("margin") and look.chance(0.4)
    dock = grid(
        (widgets.app_icon(look, px, radius, named) for _ in range(columns)), columns, 0, f"padding:14px 8px;{tray}"
    )
    footer = stack([widgets.dots(look), dock], "gap:8px;padding-top:8px")
    return Scene(stack(parts, "height:100%;padding:14px 10px 4px"), footer=footer, backdrop=art.wallpaper(look))


def lock_screen(look: Look) -> Scene:
    note = "background:#fffc;color:#111;padding:10px 14px;border-radius:14px"
    notes = stack(box(box(look.label()) + faint(look.prose()), note, kind="row") for _ in range(look.randint(0, 3)))
    pad = widgets.keypad(DIAL_KEYS, 3, "border-radius:50%;font-size:30px", 16, ("#fff3",))
    pin = stack([styled.pin_dots(look), pad], "width:260px;height:350px;margin:auto")
    corners = line([widgets.disc("flashlight", 48, "#0006"), spacer(), widgets.disc("camera", 48, "#0006")])
    parts = [middle(icon("lock")), _clock(look, 4.8), notes if look.wide else look.pick(notes, notes, pin), spacer()]
    return Scene(stack([*parts, corners], "height:100%;padding:18px"), backdrop=art.wallpaper(look))


def dialler(look: Look) -> Scene:
    pad = widgets.keypad(DIAL_KEYS, 3, "border-radius:50px;font-size:30px", 14, (look.pick("#8883", "none"),))
    number = middle(text(str(look.randrange(10**8)), 2.1), "height:20%")
    parts = [number, pad, middle(widgets.disc("phone", 64, "#2fbf55"))]
    return Scene(stack(parts, "height:100%;padding:16px 44px"), footer=look.maybe(0.6, tab_bar(look)))


def calculator(look: Look) -> Scene:
    radius, gap = look.pick((50, 10), (0, 1), (8, 6))
    fills = ("#8883",) * 3 + (look.pick("#ff9f0a", look.accent) + ";color:#fff",)
    keys = "C ( ) ÷ 7 8 9 &times; 4 5 6 - 1 2 3 + ± 0 . ="
    pad = widgets.keypad(keys, 4, f"border-radius:{radius}px;font-size:28px", gap, fills)
    result = line(text(f"{look.randrange(99999):,}", 3.4), "height:28%;justify-content:end;padding:0 16px")
    return Scene(stack([result, pad], f"height:100%;padding:{gap}px"), look.maybe(0.4, app_bar(look, plain=True)))


def terminal(look: Look) -> Scene:
    def entry() -> str:
        n = look.randrange(9999)
        return box(look.pick("$ ls -l", f"-rw-r--r-- 1 user {n} log.txt", f"[{look.time()}] read {n} bytes", "$ make"))

    style = f"font:13px DejaVu Sans Mono;padding:4px;color:{look.pick('#3e5', '#ddd', '#fff')}"
    body = box((entry() for _ in range(look.randint(4, 36))), style)
    return Scene(body, footer=look.maybe(0.65, keyboard(look)), backdrop=BLACK)


def camera(look: Look) -> Scene:
    spread = f"justify-content:space-around;padding:12px;background:{look.pick('#000', '#000', '#0005')}"
    shutter = box(
        "",
        "width:62px;height:62px;border-radius:50%;background:#fff;outline:3px solid;outline-offset:3px",
        kind="button",
    )
    modes = line([faint("VIDEO"), text("PHOTO", 0.85, "color:#fc0"), faint("PORTRAIT")], spread)
    keys = line([art.picture(look, 44, "width:44px;border-radius:8px"), shutter, icons("camera-flip", 32)], spread)
    header = line(icons("flash hdr timer-outline cog"), spread)
    return Scene("", header, modes + keys, art.scenery(look), full_screen=True)


def video(look: Look) -> Scene:
    seek = line([box(look.time()), widgets.slider(look), icons("fullscreen")], "padding:8px 16px;background:#0007")
    frame = box(art.scenery(look), f"position:absolute;inset:{'0 9%' if look.wide else '32% 0'}")
    body = middle(widgets.disc("play", 64, "#0008"), "height:100%")
    header = line([icons("arrow-left"), box(look.prose(), cls="single")], "padding:14px")
    return Scene(body, header, seek, BLACK + frame, full_screen=look.wide)


def game(look: Look) -> Scene:
    columns, palette = look.randint(3, 7), [look.colour() for _ in range(look.randint(3, 8))]
    side = min(look.width - 24, look.height - 130)
    faces = look.pick([look.emoji() for _ in range(5)], ["2", "4", "8", "16", "64"], [""])
    shape = f"aspect-ratio:1;border-radius:{look.pick(0, 6, 12, 60)}px;color:#fff;font-size:{side // columns // 2}px"
    tiles = (
        middle(look.choice(faces), f"{shape};background:{look.choice(palette)}", "button") for _ in range(columns**2)
    )
    score = line([icons("pause-circle", 34), spacer(), text(f"★ {look.randrange(9000)}", 1.6, "font-weight:800")])
    body = stack([score, grid(tiles, columns, 5, f"width:{side}px;margin:auto", "grid")], "height:100%;padding:12px")
    return Scene(body, backdrop=look.maybe(0.6, art.wallpaper(look)), full_screen=look.chance(0.5))


def tiles(look: Look) -> Scene:
    """A menu of large tiles, as on a kiosk, a car or an appliance."""
    columns, lines = (look.pick(3, 4), 2) if look.wide else (2, look.pick(2, 3) + (look.form == "phone"))
    px, radius = min(look.width // columns // 3, 64), look.pick(0, 6, 16)
    fills = look.pick(["#8883"], [look.accent + ";color:#fff"], [look.colour(35, 52) + ";color:#fff" for _ in range(9)])
    cells = (
        middle(
            [icon(look.symbol(), px), box(look.label(), "font-size:.85em", "single")],
            f"gap:6px;border-radius:{radius}px;background:{look.choice(fills)}",
            "button",
        )
        for _ in range(columns * lines)
    )
    return Scene(grid(cells, columns, 8, "height:100%;padding:8px;grid-auto-rows:1fr", "grid"), app_bar(look))
