"""Pictures: photos, wallpapers, charts and maps."""

from maeit.studio.pages.look import SKIN, Look
from maeit.studio.pages.markup import box, icon, middle

FULL = "position:absolute;inset:0"


def _svg(shapes: str, fit: str = "xMidYMid slice") -> str:
    return f'<svg viewBox="0 0 100 100" preserveAspectRatio="{fit}">{shapes}</svg>'


def gradient(look: Look, darkest: int = 30, lightest: int = 65) -> str:
    stops = ",".join(look.colour(darkest, lightest) for _ in range(look.pick(2, 2, 3)))
    return f"linear-gradient({look.randrange(360)}deg,{stops})"


def _photo(look: Look) -> str:
    place = f"background-size:cover;background-position:{look.randrange(100)}% {look.randrange(100)}%"
    tint = look.maybe(0.3, f"filter:hue-rotate({look.randrange(360)}deg) saturate(1.7)")
    zoom = f"transform:scale({look.uniform(1, 1.4):.2f})"
    return box("", f"{FULL};{place};{zoom};{tint}", look.choice(look.choice(look.albums)))


def _hills(look: Look) -> str:
    hue = look.randrange(360)
    shapes = f'<circle cx="{look.randint(25, 75)}" cy="{look.randint(20, 40)}" r="7" fill="#fff6d5"/>'
    for layer in range(4):
        ridge = " ".join(f"{x},{42 + 13 * layer + look.randint(-7, 7)}" for x in range(0, 101, 10))
        shapes += f'<polygon points="0,100 {ridge} 100,100" fill="hsl({hue} 38% {52 - 12 * layer}%)"/>'
    return box(_svg(shapes), f"{FULL};background:linear-gradient({look.colour(45, 70)},{look.colour(75, 88)})")


def _waves(look: Look) -> str:
    shapes, hue, step = "", look.randrange(360), look.pick(15, 35, 80)
    for layer in range(look.randint(2, 5)):
        a, b, c, d = (12 + 18 * layer + look.randint(-24, 24) for _ in range(4))
        fill = f"hsl({hue + step * layer} 85% {look.randint(25, 62)}%)"
        shapes += f'<path d="M0 {a}C35 {b} 65 {c} 100 {d}V100H0Z" fill="{fill}"/>'
    base = look.pick("#000", gradient(look))
    return box(_svg(shapes, "none"), f"{FULL};background:{base};transform:scaleY({look.pick(1, 1, -1)})")


def _glow(look: Look) -> str:
    edge = look.pick(0, 0, 55)
    spots = ",".join(
        f"radial-gradient(circle at {look.randrange(100)}% {look.randint(20, 100)}%,{look.colour()} {edge // 2}%,"
        f"#0000 {edge / 2 + 0.3 if edge else look.randint(35, 70)}%)"
        for _ in range(look.randint(2, 4))
    )
    return box("", f"{FULL};background:{spots},{look.pick('#000', '#04061a', look.colour())}")


def _portrait(look: Look) -> str:
    skin, hair = look.choice(SKIN), look.pick("#222", "#5a3820", "#c99a4b")
    shapes = (
        f'<ellipse cx="50" cy="105" rx="38" ry="32" fill="{look.pick(skin, look.colour())}"/>'
        f'<circle cx="50" cy="40" r="24" fill="{hair}"/><ellipse cx="50" cy="52" rx="20" ry="25" fill="{skin}"/>'
        '<path d="M42 47v2M58 47v2M43 63q7 5 14 0" stroke="#532" stroke-width="2.5" fill="none"/>'
    )
    return box(_svg(shapes), f"{FULL};background:{look.pick(look.choice(SKIN), look.colour(65, 88))}")


def sticker(look: Look, px: int) -> str:
    return middle(look.emoji(), f"font-size:{px}px;line-height:1.2", "image")


def picture(look: Look, height: int, style: str = "") -> str:
    if look.albums and look.chance(0.7):
        inside = _photo(look)
    elif look.chance(0.5):
        inside = middle(
            look.emoji(), f"{FULL};font-size:{min(height * 0.55, 130):.0f}px;background:{look.colour(75, 94)}"
        )
    else:
        inside = look.pick(_hills, _hills, _portrait, _waves)(look)
    return box(inside, f"height:{height}px;{style}", "art", "image")


def scenery(look: Look) -> str:
    """A photo, or a drawn landscape, that fills its parent."""
    return box(_photo(look) if look.albums and look.chance(0.85) else _hills(look), FULL, "art")


def wallpaper(look: Look) -> str:
    if look.chance(0.33):
        inside = scenery(look) + box("", f"{FULL};background:#0003")
    elif look.chance(0.2):
        inside = box("", f"{FULL};background:{gradient(look, 18, 58)}")
    else:
        inside = look.pick(_waves, _waves, _glow)(look)
    shade = look.pick("linear-gradient(#000 8%,#0000 55%)", "radial-gradient(#0000 25%,#000 75%)")
    return box(inside + look.maybe(0.25, box("", f"{FULL};background:{shade}")), FULL, "art")


def chart(look: Look, height: int) -> str:
    colour, count = look.pick(look.accent, look.colour()), look.pick(7, 12, 30)
    tops = [(100 * i / count, look.randint(12, 75)) for i in range(count + 1)]
    shapes = "".join(f'<path d="M0 {y}H100" stroke="#8886" stroke-width=".5"/>' for y in range(19, 100, 20))
    if look.chance(0.45):
        shapes += "".join(f'<rect x="{x:.1f}" y="{y}" width="{65 / count:.1f}" height="99"/>' for x, y in tops)
    else:
        points = " ".join(f"{x:.1f},{y}" for x, y in tops)
        shapes += f'<polygon points="-5,105 {points} 105,105" fill-opacity=".2" stroke="{colour}" stroke-width=".7"/>'
    return box(_svg(shapes, "none"), f"height:{height}px;fill:{colour}", "art", "image")


def dial(look: Look, px: int) -> str:
    ring = 'cx="50" cy="50" r="42" fill="none" stroke-width="8" transform="rotate(135 50 50)" stroke-linecap="round"'
    value = look.randint(12, 99)
    shapes = (
        f'<circle {ring} stroke="#8885" stroke-dasharray="198 999"/>'
        f'<circle {ring} stroke="{look.colour()}" stroke-dasharray="{2 * value} 999"/>'
    )
    reading = middle(f"{value}{look.pick('', '%', '°')}", f"{FULL};font-size:{px // 4}px")
    return box(_svg(shapes) + reading, f"width:{px}px;height:{px}px", "art", "image")


def street_map(look: Look) -> str:
    land, road, park, water = (
        ("#1f2835", "#46536a", "#1f3d33", "#0d1626") if look.dark else ("#ebe8e2", "#fff", "#c3e6bd", "#a5d0f5")
    )
    shapes = ""
    for _ in range(8):
        x, y, w, h = look.randrange(90), look.randrange(90), look.randint(6, 24), look.randint(6, 24)
        shapes += f'<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="2" fill="{look.pick(park, park, water)}"/>'
    streets = "".join(
        f"M{at + look.randint(-3, 3)} -30L{at} 130M-30 {at + look.randint(-5, 5)}L130 {at}" for at in range(-20, 125, 9)
    )
    shapes += f'<path d="{streets}" stroke="{road}" stroke-width=".8" transform="rotate({look.randrange(90)} 50 50)"/>'
    for colour, width in ((water, 5), ("#f3cd6b", 1.4), ("#3b82f6", 1.2)):
        a, b, c, d = (look.randint(10, 90) for _ in range(4))
        shapes += f'<path d="M{a} -5C{b} 30 {c} 70 {d} 105" stroke="{colour}" stroke-width="{width}" fill="none"/>'
    for _ in range(12):
        place = f'x="{look.randrange(90)}" y="{look.randrange(100)}"'
        shapes += f'<text {place} font-size="1.8" fill="#7b8088">{look.label()}</text>'
    return box(_svg(shapes), f"{FULL};background:{land}", "art")


def illustration(look: Look, px: int) -> str:
    """Flat shapes round a symbol, with no frame."""
    hue, shapes = look.randrange(360), ""
    for i in range(look.randint(3, 12)):
        r = look.randint(28, 46) if i == 0 else look.randint(3, 24)
        x, y = look.randint(r, 100 - r) - r, look.randint(r, 100 - r) - r
        fill = f"hsl({hue + look.pick(0, 0, 30, 150)} 75% {88 if i == 0 else look.randint(35, 80)}%)"
        size = f'width="{2 * r}" height="{look.randint(r, 2 * r)}" rx="{look.pick(2, 5, r)}"'
        shapes += f'<rect x="{x}" y="{y}" {size} fill="{fill}"/>'
    face = middle(look.pick(look.emoji(), icon(look.symbol(), px * 0.6)), f"{FULL};font-size:{px * 0.55:.0f}px")
    return box(_svg(shapes, "none") + face, f"width:{px * look.uniform(1, 1.4):.0f}px;height:{px}px", "art", "image")
