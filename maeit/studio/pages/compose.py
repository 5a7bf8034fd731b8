"""Chooses an app for a device and puts the whole display together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from maeit.studio.pages import apps, bars, freestyle, panels, system
from maeit.studio.pages.kits import Kit
from maeit.studio.pages.look import Look
from maeit.studio.pages.markup import Scene, box

LONG_SIDE_PX = 800
OVERLAY_SHARE = 0.17  # of the scenes that have an app bar
HANDHELD_SCENES: dict[Callable[[Look], Scene], int] = {
    system.launcher: 28,
    system.lock_screen: 7,
    system.dialler: 4,
    system.calculator: 4,
    system.terminal: 4,
    system.camera: 4,
    system.video: 3,
    system.game: 6,
    system.tiles: 5,
    apps.settings: 24,
    apps.inbox: 7,
    apps.chat: 9,
    apps.feed: 10,
    apps.shop: 8,
    apps.gallery: 3,
    apps.form: 14,
    apps.onboarding: 6,
    apps.splash: 4,
    apps.hobby: 19,
    apps.blank: 7,
    apps.stats: 6,
    apps.article: 6,
    apps.calendar: 3,
    apps.player: 4,
    apps.navigation: 5,
    freestyle.medley: 230,
    freestyle.listing: 90,
}
PANEL_SCENES = {"dashboard": panels.dashboard, "small": panels.appliance}


@dataclass(frozen=True)
class Page:
    form: str
    kit: Kit
    theme: str  # classes for the root element
    size_px: tuple[int, int]
    markup: str


def _system_bars(look: Look, scene: Scene) -> tuple[str, str]:
    if scene.full_screen or look.form in PANEL_SCENES:
        return "", ""
    if scene.backdrop:
        top = bottom = ("none", scene.ink)
    else:
        top = (look.bar, look.bar_ink) if scene.header else (look.paper, look.ink)
        bottom = (look.card, look.ink)
        if not look.ios:
            top = look.pick(top, top, (f"color-mix(in srgb,{top[0]} 72%,#000)", "#fff"), ("#000", "#ddd"))
    hidden = look.ios and look.wide and look.form == "phone"
    return "" if hidden else bars.status_bar(look, *top), bars.navigation_bar(look, *bottom)


def compose(seed: int, index: int, albums: Sequence[Sequence[str]] = (), symbols: Sequence[str] = ()) -> Page:
    """Page `index` of the pool `seed`, whatever other pages are made."""
    look = Look(f"{seed}/{index}", albums, symbols)
    scene = (PANEL_SCENES.get(look.form) or look.weighted(HANDHELD_SCENES))(look)
    if scene.header and not scene.backdrop and look.form not in PANEL_SCENES:
        scene.overlay = look.maybe(OVERLAY_SHARE, apps.overlay(look))
    status, navigation = _system_bars(look, scene)
    scale = LONG_SIDE_PX / max(look.width, look.height)
    width, height = round(look.width * scale), round(look.height * scale)
    style = (
        f"width:{width / scale:.2f}px;height:{height / scale:.2f}px;transform:scale({scale:.6f});"
        f"font-family:{look.font},WenQuanYi Micro Hei,Noto Color Emoji,sans-serif;font-size:{look.font_px}px;"
        f"--paper:{look.paper};--card:{look.card};--ink:{look.ink};--accent:{look.accent};"
        f"color:{scene.ink if scene.backdrop else look.ink}"
    )
    # The overlay shares a parent with the app, so that it leaves the navigation bar clear.
    # On iOS, which has no such bar, it covers the whole display.
    app = [box(status), box(scene.header, "z-index:1"), box(scene.body, cls="content"), scene.footer]
    app += [navigation * look.ios, scene.overlay]
    inside = box(scene.backdrop, cls="cover") + box(app, cls="app") + navigation * (not look.ios)
    markup = f'<div id="display" data-bs-theme="{"dark" if look.dark else "light"}" style="{style}">{inside}</div>'
    return Page(look.form, look.kit, ("ios" if look.ios else "md") + " dark" * look.dark, (width, height), markup)
