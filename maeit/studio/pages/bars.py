"""What stays put while an app scrolls: system bars, app bars, tab bars and keyboards."""

from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import box, icon, icons, line, middle, spacer, stack, text
from maeit.studio.pages.widgets import keypad


def _notched(look: Look) -> bool:
    return look.form == "phone" and max(look.width, look.height) > 2.05 * min(look.width, look.height)


def status_bar(look: Look, fill: str, ink: str) -> str:
    clock = box(look.time() + look.maybe(0.25, " PM") * (not _notched(look)), "font-weight:500")
    radios = icon(look.pick("signal-cellular-3", "signal", "network-strength-4"), 15)
    radios += icon("wifi" if look.ios else look.pick("wifi", "wifi-strength-4"), 15)
    battery = icon(
        look.pick("battery", "battery-70", "battery-30"), 17, "rotate:90deg" * (look.ios or look.chance(0.3))
    )
    charge = look.maybe(0.55, box(f"{look.randint(8, 100)}%"))
    notices = "".join(icon(look.symbol(), 14) for _ in range(look.randint(0, 4)))
    height, margin, cutout = 24, 8, ""
    hole = "position:absolute;left:50%;translate:-50%;background:#000;"
    if look.ios and _notched(look):
        height, margin, parts = 46, 26, [text(clock, 1.2), spacer(), radios, battery]
        notch = "top:0;width:48%;height:31px;border-radius:0 0 20px 20px"
        cutout = box("", hole + look.pick(notch, notch, "top:9px;width:31%;height:32px;border-radius:20px", ""))
    elif look.ios:
        height, parts = 20, [radios, spacer(), clock, spacer(), charge, battery]
    elif _notched(look) or look.chance(0.25):
        height, margin, parts = 28, 16, [clock, notices, spacer(), radios, charge, battery]
        if _notched(look) and not look.wide:
            cutout = look.maybe(0.5, box("", hole + "top:6px;width:18px;height:18px;border-radius:50%"))
    else:
        parts = [notices, spacer(), radios, charge, battery, clock]
    style = f"height:{height}px;padding:0 {margin}px;gap:5px;font-size:13px;background:{fill};color:{ink}"
    return line([*parts, cutout], style)


def navigation_bar(look: Look, fill: str, ink: str) -> str:
    """Empty on devices whose buttons are below the display."""
    if _notched(look) and (look.ios or look.chance(0.4)):
        handle = box("", f"width:{130 if look.ios else 90}px;height:4px;border-radius:3px;background:{ink}")
        return middle(handle, f"height:22px;background:{fill}")
    if look.ios or (not _notched(look) and look.chance(0.35)) or (look.wide and look.form == "phone"):
        return ""
    back = icon(look.pick("triangle-outline", "triangle"), 17, "rotate:-90deg", "icon")
    keys = look.pick(
        back + icons("circle-outline square-outline", 19),
        back + icons("circle square", 17),
        icon("menu", 21, "rotate:90deg", "icon") + icons("square-rounded-outline chevron-left", 21),
        icons("keyboard-return home-outline checkbox-multiple-blank-outline", 22),
    )
    fill, ink = look.pick(("#000", "#eee"), (fill, ink))
    return line(keys, f"height:{look.pick(40, 48)}px;justify-content:space-evenly;background:{fill};color:{ink}")


def app_bar(look: Look, plain: bool = False) -> str:
    paint = f"background:{look.bar};color:{look.bar_ink};z-index:1;"
    if look.ios:
        side = f"width:30%;gap:0;white-space:nowrap;color:{look.accent if look.bar == look.card else 'inherit'}"
        back = line(look.maybe(0.7, icon("chevron-left", 30) + box(look.action())), side, "button")
        more = line(icons(look.symbol()), f"{side};justify-content:end")
        large = look.chance(0.25)
        title = box(look.label() * (not large), "text-align:center;font-weight:600", "grow single")
        bar = line([back, title, more], "height:44px;padding:0 10px;font-size:17px")
        below = text(look.label(), 2, "font-weight:700;padding:0 16px 8px") * large
        return box(bar + below, paint + "border-bottom:1px solid #8884")
    lead = "" if plain else icons(look.pick("menu", "arrow-left", "arrow-left", ""))
    actions = look.pick("", "dots-vertical") if plain else look.pick("", "magnify dots-vertical", look.symbol())
    title = box(look.label(), "font-size:20px;font-weight:500", "grow single")
    bar = line([lead, title, icons(actions)], f"height:{48 if look.wide else 56}px;padding:0 16px;gap:22px")
    marks = look.sample(["border-bottom:3px solid", "opacity:.7", "opacity:.7"], 3)
    tabs = line(middle(look.label().upper(), f"flex:1;height:44px;font-size:13px;{m}", "button") for m in marks)
    return box(bar + look.maybe(0 if plain else 0.18, tabs), paint + look.maybe(0.7, "box-shadow:0 2px 5px #0004"))


def tab_bar(look: Look) -> str:
    count, named = look.randint(3, 5), look.chance(0.8)
    colours = look.sample([look.accent] + ["#8a8a8e"] * (count - 1), count)
    tabs = (
        middle(icon(look.symbol(), 25) + box(look.label(), "font-size:11px") * named, f"flex:1;color:{c}", "button")
        for c in colours
    )
    return line(tabs, "height:54px;gap:0;background:var(--card);border-top:1px solid #8884")


def keyboard(look: Look) -> str:
    dark = look.dark or (not look.ios and look.chance(0.2))
    tray, cap, ink = ("#263238", "#48535a", "#fff") if dark else ("#d1d4db" if look.ios else "#e8eaed", "#fff", "#111")
    cap = cap if look.ios else look.pick(cap, cap, "none")
    shape = "border-radius:5px;font-size:21px;" + "box-shadow:0 1px #0005;" * (cap != "none")
    height = min(look.randint(215, 260), look.height * 45 // 100)
    frame = f"height:{height}px;padding:7px 4px;gap:8px;background:{tray};color:{ink}"
    if look.chance(0.22):
        return stack(keypad("1 2 3 4 5 6 7 8 9 . 0 ⌫", 3, shape, fills=(cap,)), frame)

    def key(face: str, grow: float = 1, fill: str = cap) -> str:
        return middle(face, f"{shape}flex:{grow};height:100%;background:{fill}", "key")

    case = look.pick(str.lower, str.upper)
    digits, top, home, low = ("".join(map(key, case(r))) for r in ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"))
    shift, erase = (key(icon(name, 20), 1.4, "#8885") for name in ("apple-keyboard-shift", "backspace-outline"))
    enter = key(icon("keyboard-return", 20), 1.7, look.pick("#8885", look.accent))
    last = key(text("123", 0.7), 1.5, "#8885") + key(",") + key("", 5, "#8884" if cap == "none" else cap) + enter
    margin = box("", "flex:.4")
    keys = [digits] * (not look.ios and look.chance(0.3)) + [top, margin + home + margin, shift + low + erase, last]
    return stack((line(row, "flex:1;min-height:0;gap:5px") for row in keys), frame, "keyboard")
