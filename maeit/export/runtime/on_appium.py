"""The `app` fixture: a session on Appium or on a browser's driver."""

import json
import os
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from appium import webdriver
from appium.options.common import AppiumOptions
from appium.webdriver.client_config import AppiumClientConfig
from selenium.webdriver.common.proxy import Proxy, ProxyType

from maeit.drivers.android import ANDROID_KEYS
from maeit.drivers.chromium import chromium_touch
from maeit.drivers.w3c import fit_for_touch, key_actions, launch_scripts, on_this_computer, phone_browser, touch_actions
from maeit.export.runtime.app import App

_READ_PAGE = r"""
const view = visualViewport, found = [];
function opaque(element) {
  const style = getComputedStyle(element), clear = /^rgba\(.*, (0|0\.[0-8]\d*)\)$/.test(style.backgroundColor);
  return !clear && style.opacity > 0.9 && element.checkVisibility({opacityProperty: true});
}
function add(text, element, box) {
  const left = Math.max(box.left, view.offsetLeft), right = Math.min(box.right, view.offsetLeft + view.width);
  const top = Math.max(box.top, view.offsetTop), bottom = Math.min(box.bottom, view.offsetTop + view.height);
  if (!text || !text.trim() || right - left < 2 || bottom - top < 2) return;
  while (getComputedStyle(element).display == "contents") element = element.parentElement || element.parentNode.host;
  if (!element.checkVisibility({opacityProperty: true, visibilityProperty: true})) return;
  const stack = element.getRootNode().elementsFromPoint((left + right) / 2, (top + bottom) / 2);
  const depth = stack.indexOf(element);
  if (depth < 0 || stack.slice(0, depth).some(other => !element.contains(other) && opaque(other))) return;
  const x = side => (side - view.offsetLeft) / view.width, y = side => (side - view.offsetTop) / view.height;
  found.push([text, x(left), y(top), x(right), y(bottom)]);
}
// What covers what is asked of the browser's hit test, which for this moment must skip nothing.
const solid = new CSSStyleSheet();
solid.replaceSync("* { pointer-events: auto !important }");
function walkRoot(root) {
  root.adoptedStyleSheets.push(solid);
  try { walk(root); } finally { root.adoptedStyleSheets.pop(); }
}
function walk(parent) {
  for (const node of parent.childNodes) {
    if (node.nodeType == Node.TEXT_NODE) {
      const range = document.createRange();
      range.selectNodeContents(node);
      add(node.data, node.parentElement || parent.host, range.getBoundingClientRect());
    } else if (node.nodeType == Node.ELEMENT_NODE) {
      const secret = /^(password|checkbox|radio|range|color)$/.test(node.type);
      const field = node.matches("input, textarea") && ((!secret && node.value) || (!node.value && node.placeholder));
      add(field || (node.matches("select") && node.selectedOptions[0]?.text), node, node.getBoundingClientRect());
      if (node.shadowRoot) walkRoot(node.shadowRoot);
      walk(node);
    }
  }
}
walkRoot(document);
return found;
"""


class AppiumApp(App):
    def __init__(self, driver: Any) -> None:
        super().__init__()
        self.driver = driver
        told = {name.removeprefix("appium:"): value for name, value in driver.capabilities.items()}
        native = str(told.get("automationName")).lower() in ("uiautomator2", "espresso", "xcuitest")
        self.platform = str(told.get("platformName")).lower() if native else "browser"
        self._chromium = not native and "goog:chromeOptions" in told
        if native and told.get("browserName"):
            driver.switch_to.context("NATIVE_APP")
        driver.command_executor.add_command("devtools", "POST", "/session/$sessionId/goog/cdp/execute")

    def read(self) -> list[Sequence[Any]]:
        if self.platform == "browser":
            return list(self.driver.execute_script(_READ_PAGE))
        (width, height), found = self.size(), []
        for node in ElementTree.fromstring(self.driver.page_source).iter():
            if "false" in (node.get("displayed"), node.get("visible")):
                continue
            if "bounds" in node.attrib:
                x0, y0, x1, y1 = map(float, re.findall(r"-?\d+", node.attrib["bounds"]))
            else:
                x0, y0, across, down = (float(node.get(name, 0)) for name in ("x", "y", "width", "height"))
                x1, y1 = x0 + across, y0 + down
            masked = node.get("password") == "true" or "Secure" in node.tag
            names = ("content-desc", "label") if masked else ("text", "content-desc", "label", "value")
            texts = dict.fromkeys(filter(None, map(node.get, names))) if "Application" not in node.tag else {}
            found += [(text, x0 / width, y0 / height, x1 / width, y1 / height) for text in texts]
        return list(found)

    def picture(self) -> bytes:
        return bytes(self.driver.get_screenshot_as_png())

    def size(self) -> tuple[float, float]:
        """In the units of a touch: a page's pixels, Android's pixels, or iOS's points."""
        if self.platform == "browser":
            width, height = self.driver.execute_script("return [visualViewport.width, visualViewport.height]")
            return width, height
        if self.platform == "ios":
            window = self.driver.get_window_size()
            return window["width"], window["height"]
        across, down = struct.unpack(">II", self.picture()[16:24])  # the window's size can leave out the system's bars
        return across, down

    def perform(self, strokes: list[tuple[int, list[list[float]]]]) -> None:
        if self._chromium:
            zoom = self.driver.execute_script("return visualViewport.scale")
            chromium_touch(self._devtools, strokes, [side * zoom for side in self.size()])
        else:
            self.driver.execute("actions", touch_actions(strokes, self.size()))

    def send_text(self, text: str) -> None:
        if self.platform == "android" and not text.isascii():
            self.driver.execute_script("mobile: type", {"text": text})
        else:
            self.driver.execute("actions", key_actions(text))

    def key(self, name: str) -> None:
        if self.platform == "android":
            self.driver.execute_script("mobile: pressKey", {"keycode": ANDROID_KEYS[name]})
        elif name == "back":
            self.driver.back()
        elif name == "enter":
            self.send_text("\n")
        elif name == "home" and self.platform == "ios":
            self.driver.execute_script("mobile: pressButton", {"name": "home"})
        else:
            raise AssertionError(f"this {self.platform} session has no {name} key")

    def launch(self, app: str) -> None:
        if self.platform == "browser":
            self.driver.get("about:blank")
            self.driver.get(app)
        else:
            for script, argument in launch_scripts(self.platform, app):
                self.driver.execute_script(script, argument)

    def _devtools(self, command: str, parameters: dict[str, Any]) -> Any:
        return self.driver.execute("devtools", {"cmd": command, "params": parameters})["value"]


@pytest.fixture
def app() -> Iterator[AppiumApp]:
    url, given = (
        os.environ.get("APPIUM_URL", "http://127.0.0.1:4723"),
        os.environ.get("APPIUM_CAPABILITIES", "").strip(),
    )
    if given and not given.startswith("{"):
        given = Path(given).read_text("utf-8-sig")
    options = AppiumOptions().load_capabilities(fit_for_touch(json.loads(given)) if given else phone_browser(url))
    proxy = Proxy({"proxyType": ProxyType.DIRECT if on_this_computer(url) else ProxyType.SYSTEM})
    driver = webdriver.Remote(url, options=options, client_config=AppiumClientConfig(url, proxy=proxy, timeout=300))
    try:
        yield AppiumApp(driver)
    finally:
        driver.quit()
