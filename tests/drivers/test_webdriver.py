import base64
import socket
import traceback

import numpy as np
import pytest

from maeit.drivers import WebDriver, w3c
from maeit.errors import InputError, RigError
from maeit.gestures.shape import turn_and_scale
from maeit.replay.strokes import touch_for
from tests.drivers.fakes import Phone, appium_server
from tests.replay.test_strokes import step, swipe

TAP = step("tap", [(0.5, 0.5)])
ZOOM = step("zoom", [(0.5, 0.4), (0.5, 0.6)], scale=1.8, direction="in")
TEXT = "a B'\"é漢😀%s\nx"


def make(driver, recorded, at=(0.5, 0.5)):
    driver.touch(touch_for(recorded, at, driver.size_mm, 0.5))


def until(browser, condition):
    """Waits for the page, which hears of a gesture after the driver is done with it."""
    script = f"const done = arguments[0]; (function poll() {{ ({condition}) ? done(true) : setTimeout(poll, 20) }})()"
    return browser.send("POST", "/execute/async", {"script": script, "args": []})


@pytest.fixture
def driver(browser, site):
    with WebDriver(browser.url) as driver:
        driver.launch(site + "/glass.html")
        yield driver


@pytest.fixture
def phone():
    phone = Phone("android")
    with appium_server(phone) as phone.url:
        yield phone


def test_with_no_capabilities_chromedriver_gives_a_phone_that_is_closed_afterwards(server, site):
    def sessions():
        return len(driver._link.send("GET", "/sessions", None, "list its sessions", 60))

    driver = WebDriver(server)
    earlier = sessions()
    with driver:
        driver.launch(site + "/glass.html")
        assert driver.look().shape == (1688, 780, 3)
        assert driver.keys == ("back", "enter")
    assert sessions() == earlier


def test_a_long_press_opens_the_context_menu_and_clicks_nothing(driver, browser):
    make(driver, step("long_press", [(0.5, 0.5)]))
    assert until(browser, "seen.length")
    assert browser.run("return seen") == ["contextmenu"]


def test_standard_actions_arrive_in_a_real_browser_too(driver, browser):
    driver._chromium = False
    for recorded in (step("double_tap", [(0.5, 0.5)]), step("rotate", ZOOM.points, angle_deg=200, direction="cw")):
        make(driver, recorded)
    assert until(browser, "strokes.length == 4 && !down.size")
    fingers, paths = zip(*browser.run("return strokes"), strict=True)
    assert fingers == (0, 0, 0, 1)
    assert np.array(paths[:2])[..., 1:] == pytest.approx(0.5, abs=0.01)
    times = np.linspace(paths[2][0][0], paths[3][-1][0], 400)
    both = [[np.interp(times, path[0], axis) for axis in path[1:]] for path in map(np.transpose, paths[2:])]
    assert turn_and_scale(np.transpose(both, (2, 0, 1)) * driver.size_mm) == pytest.approx((200, 1), rel=0.02)


def test_a_flick_flings_the_page(driver, browser, site):
    driver.launch(site + "/long.html")
    make(driver, swipe("up", (0.5, 0.8), (0.5, 0.5), lasts_s=0.2), (0.5, 0.8))
    assert until(browser, "scrollY * visualViewport.scale > 0.45 * 800")


def test_a_page_zooms_no_further_than_the_fingers_and_taps_still_land(driver, browser, site):
    driver.launch(site + "/long.html")
    first = browser.run("return visualViewport.scale")
    make(driver, ZOOM)
    assert 1.2 < browser.run("return visualViewport.scale") / first < 2.2
    blue = (driver.look() == (0, 0, 255)).all(-1)
    make(driver, TAP, (np.argwhere(blue).mean(0) / blue.shape)[::-1])
    assert until(browser, "window.clicks == 1")


def test_a_page_opened_after_a_pinch_still_feels_touches(driver, browser, site):
    make(driver, ZOOM)
    driver.launch(site + "/glass.html#again")
    driver.look()
    make(driver, TAP)
    assert until(browser, "seen.length")
    assert len(browser.run("return strokes")) == 1


def test_text_is_typed_as_it_is_and_back_leaves_the_page(driver, browser, site):
    browser.run("document.querySelector('textarea').focus()")
    driver.type_text(TEXT)
    assert browser.run("return document.querySelector('textarea').value") == TEXT
    browser.open(site + "/long.html")
    driver.press_key("back")
    assert browser.run("return location.pathname") == "/glass.html"


@pytest.mark.parametrize("app", ["org.example.notes", "javascript://%0aalert(1)"])
def test_a_browser_launches_only_addresses(driver, app):
    with pytest.raises(InputError, match="starts with http://"):
        driver.launch(app)


def test_the_flag_that_chromium_needs_joins_the_users_own():
    given = {"goog:chromeOptions": {"args": ["--disable-features=Translate"]}}
    assert w3c.fit_for_touch(given)["goog:chromeOptions"]["args"][-1] == "--disable-features=Translate,BackForwardCache"
    assert w3c.fit_for_touch({"platformName": "iOS"}) == {"platformName": "iOS"}


@pytest.mark.parametrize(
    ("platform", "named", "home"),
    [
        ("android", {"appId": "org.example"}, ("mobile: pressKey", {"keycode": 3})),
        ("ios", {"bundleId": "org.example"}, ("mobile: pressButton", {"name": "home"})),
    ],
)
def test_appium_launches_afresh_presses_home_and_types(platform, named, home):
    phone = Phone(platform)
    with appium_server(phone) as url, WebDriver(url, {"platformName": platform}) as driver:
        driver.launch("org.example")
        driver.press_key("home")
        assert phone.scripts == [("mobile: terminateApp", named), ("mobile: activateApp", named), home]
        driver.type_text(TEXT)
        assert phone.typed == TEXT
        with pytest.raises(InputError, match="special key"):
            driver.type_text("\ue003")
    assert phone.requests[0][2] == {"capabilities": {"alwaysMatch": {"platformName": platform}}}
    assert phone.requests[-1][:2] == ("DELETE", "/session/s1")


def test_an_open_session_is_left_open_and_in_its_own_context(phone):
    phone.context = "WEBVIEW_1"
    with WebDriver(phone.url + "/session/s1/"):
        assert phone.context == "NATIVE_APP"
    assert phone.context == "WEBVIEW_1"
    assert not {("POST", "/session"), ("DELETE", "/session/s1")} & {request[:2] for request in phone.requests}


def test_a_session_that_cannot_be_used_is_closed_again(phone):
    phone.fault = lambda path: "screenshot" in path and (lambda reply: reply.answer({"value": "no picture"}))
    with pytest.raises(RigError, match="no picture"), WebDriver(phone.url):
        pass
    assert phone.requests[-1][:2] == ("DELETE", "/session/s1")


def test_loopback_is_never_reached_through_a_proxy(phone, monkeypatch):
    proxy = Phone("android")
    with appium_server(proxy) as url:
        monkeypatch.setenv("http_proxy", url)
        monkeypatch.setenv("no_proxy", "")
        with WebDriver(phone.url):
            assert phone.requests and not proxy.requests


FAULTS = {
    "redirects elsewhere": lambda reply: reply.answer(b"", 303, Location="/session/s1/elsewhere"),
    "refused the user": lambda reply: reply.answer(b"", 401),
    "not that of a WebDriver": lambda reply: reply.answer(b"<html>"),
    "closed connection": lambda reply: None,
    "no answer came": lambda reply: reply.rfile.read(),
    "invalid argument": lambda reply: reply.answer({"value": {"error": "invalid argument", "message": "hunter2"}}, 400),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_names_its_cause_but_no_password_or_typed_text_and_nothing_is_repeated(phone, monkeypatch, cause):
    secret, password = "hunter2", "p%2Fss"
    with WebDriver(phone.url.replace("//", f"//lab:{password}@")) as driver:
        earlier, phone.fault = len(phone.requests), lambda path: FAULTS[cause]
        with monkeypatch.context() as patch, pytest.raises(RigError, match=cause) as raised:
            patch.setattr("maeit.drivers.webdriver._KEY_S", 0)
            patch.setattr("maeit.drivers.webdriver.TIMEOUT_S", 0.3 if cause == "no answer came" else 60)
            driver.type_text(secret)
        assert len(phone.requests) <= earlier + 1
        phone.fault = lambda path: None
    told = "".join(traceback.format_exception(raised.value)) + driver.name
    assert not any(word in told for word in (secret, password, "p/ss"))
    assert phone.requests[0][3]["Authorization"] == "Basic " + base64.b64encode(b"lab:p/ss").decode()


def test_a_server_that_is_not_running_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(RigError, match=f"{url} could not start a session.*Is the server running"), WebDriver(url):
            pass


@pytest.mark.parametrize("url", ["", "localhost:4723", "file:///tmp", "http://lab:se/cret@lab", "http://lab:cret"])
def test_a_bad_address_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="must look like") as raised:
        WebDriver(url)
    assert "cret" not in str(raised.value)
