"""The page, in a real Chromium."""

import os
import re
import shutil

import pytest

from maeit.case import load_case, save_case

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    sandbox = os.name == "nt" or os.geteuid() != 0
    flags = ["--disable-background-networking", "--disable-gpu"]
    with (
        sync_api.sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=sandbox) as browser,
    ):
        yield browser


@pytest.fixture
def visit(browser, serve):
    """Opens a case or a folder. The page must raise no error, break no policy, and ask no other host."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        page.asked = []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: page.asked.append(request.url))

        def open_page(path, videos=None):
            page.goto(serve(path, videos).url)
            page.locator(".details h2, .case").first.wait_for()
            return page

        yield open_page
        assert faults == []
        assert all(url.startswith("http://127.0.0.1:") for url in page.asked)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, title):
    expect(page.locator(".details h2")).to_have_text(title)


def click(page, name, within="body"):
    page.locator(within).get_by_role("button", name=re.compile(f"^{name}")).first.click()


def on_screen(page, side, x, y):
    box = page.locator(f"[data-pane={side}]").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def saved(page, path):
    press(page, "Control+s")
    expect(page.locator(".status")).to_have_text("Saved")
    return load_case(path)


def test_a_case_is_corrected_with_the_mouse(visit, case_file, app_video):
    page = visit(case_file, app_video)
    shows(page, 'Tap "Log in"')  # it opens at what needs review
    expect(page.locator("canvas")).to_have_attribute("data-time", "2.5")
    click(page, "Long")
    shows(page, 'Long press "Log in"')
    page.mouse.click(*on_screen(page, "before", 0.8, 0.25))
    shows(page, 'Long press "Privacy"')
    x, y = middle(page, "[data-pane=video] .ring")
    drag(page, (x, y), (x, y + 2.4 * page.locator("[data-pane=video] .target").bounding_box()["height"] * 0.85))
    shows(page, 'Long press "About"')
    click(page, "Undo")
    shows(page, 'Long press "Privacy"')
    page.mouse.click(*on_screen(page, "after", 0.5, 0.35))
    expect(page.get_by_label("Expected text", exact=True)).to_have_count(2)
    page.get_by_label("The display must change").click()

    page.locator(".row").nth(1).click()
    shows(page, "Swipe up")
    drag(page, middle(page, "[data-pane=before] [data-handle=end-0] .grip"), on_screen(page, "before", 0.95, 0.5))
    shows(page, "Swipe right")
    x, y = middle(page, ".mark .end_s")
    drag(page, (x, y), (x + page.locator(".track").bounding_box()["width"] / 50, y))
    expect(page.get_by_label("End (s)")).not_to_have_value("1.8")

    page.locator(".mark.doubt").click()
    click(page, "Add a touch")
    page.locator(".surface.adding").first.wait_for()
    page.mouse.click(*on_screen(page, "after", 0.5, 0.23))
    shows(page, 'Tap the input "Welcome back"')
    click(page, "Action")
    click(page, "Wait", "dialog")
    page.get_by_label("Seconds").fill("1.5")
    click(page, "Insert", "dialog")
    shows(page, "Wait 1.5 s")
    page.locator(".row").nth(0).click()
    shows(page, 'Tap "Settings"')
    click(page, "Delete")
    shows(page, "Swipe right")
    click(page, "Screen graph")
    expect(page.locator(".card")).to_have_text(["Settings", "Welcome back", "Inbox"])
    click(page, "9", ".graph")
    shows(page, 'Tap "Sign in"')
    click(page, "Save")
    expect(page.locator(".status")).to_have_text("Saved")

    swipe, held, added, wait, *_ = (case := load_case(case_file)).steps
    assert swipe.end_points[0] == pytest.approx((0.95, 0.5), abs=0.01)
    assert swipe.end_s == pytest.approx(2, abs=0.03)
    assert (held.expect.texts, held.expect.changes, held.needs_review) == (["Welcome back", "Sign in"], True, False)
    assert (added.start_s, added.before, wait.wait_s, case.doubts) == (3.5, "s4", 1.5, [])


def test_a_case_is_corrected_with_keys_typed_ahead_of_the_server(visit, case_file, app_video):
    page = visit(case_file, app_video)
    press(page, "Enter", "Enter")  # accepts the step, and dismisses the doubt
    expect(page.locator(".top .pill")).to_have_text("Nothing to review")
    press(page, "Home", "2", "t", "ArrowDown", "Enter")
    shows(page, 'Double tap "Account"')
    press(page, "m", "Shift+ArrowUp", "Shift+ArrowUp", "ArrowUp", "ArrowRight", "Enter")
    shows(page, 'Double tap "Settings"')
    press(page, "ArrowLeft", "ArrowLeft", "[", "e")
    expect(page.locator("[name=expect]")).to_be_focused()
    page.keyboard.type("Log in\n")
    press(page, "ArrowDown", "d", "6", "d", "Control+z", "Control+z", "Control+Shift+z")
    shows(page, "Rotate cw 90 deg")
    press(page, "ArrowDown", "ArrowDown", "s")
    expect(page.locator("dialog h2")).to_have_text("Make steps 4 to 7 a secret")
    page.keyboard.type("PASSWORD\n")
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "End", "i")
    expect(page.locator("dialog input").first).to_be_focused()
    page.keyboard.type("Archive\n")
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "Alt+ArrowUp", "End", "a", "a", "Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp", "Enter")
    shows(page, 'Tap "Archive"')
    press(page, "Home", "ArrowDown", "ArrowDown", "Delete")

    double, rotate, secret, check, _, added = saved(page, case_file).steps
    assert (double.points, double.start_s, double.expect.texts) == ([(0.51, 0.26)], 0.3, ["Display", "Log in"])
    assert (rotate.after, secret.name, check.expect, added.before) == ("s4", "PASSWORD", ["Archive"], "s9")


def test_the_video_plays_and_takes_a_new_swipe_where_it_is_drawn(visit, case_file, app_video):
    page = visit(case_file, app_video)
    press(page, "Home", " ")
    expect(page.locator(".details h2")).not_to_have_text(re.compile("Settings"))
    press(page, "End", "Shift+ArrowRight")
    expect(page.locator("canvas")).to_have_attribute("data-time", "9.5")
    assert page.evaluate("document.querySelector('canvas').getContext('2d').getImageData(150, 100, 1, 1).data[2]") > 200
    shows(page, 'Tap "Sign in"')
    x, y = middle(page, "[data-pane=video] .ring")
    press(page, "a")
    page.locator(".surface.adding").first.wait_for()
    drag(page, (x, y), (x, y + 120))
    shows(page, re.compile("Swipe down"))
    tap, swipe = saved(page, case_file).steps[-2:]
    assert swipe.start_s == 9.5
    assert swipe.frame_points[0] == pytest.approx(tap.frame_points[0], abs=1.5)


def test_markup_in_a_case_stays_text(visit, case_file, rewrite, app_case):
    markup = app_case.screens[0].elements[3].text

    def poison(data):
        data["screens"][0]["node"] = data["doubts"][0]["reason"] = data["steps"][2]["review_reason"] = markup
        data["steps"][0]["expect"]["texts"] = [markup]
        data["partial"] = {"at_s": 10, "reason": markup}

    rewrite(poison)
    page = visit(case_file)
    expect(page.locator(".notice p")).to_have_text(markup)
    expect(page.locator(".pane.blank")).to_contain_text("No video")
    press(page, "Home")
    expect(page.get_by_label("Expected text", exact=True)).to_have_value(markup)
    press(page, "t")
    page.get_by_role("treeitem").filter(has_text=markup).click()
    expect(page.locator(".row").first).to_contain_text('Tap "<script>')
    press(page, "g")
    expect(page.locator(".card").first).to_have_text(markup)
    assert page.evaluate("[window.hacked, document.querySelectorAll('#app script, img[src=x]').length]") == [None, 0]


def test_unsaved_edits_are_not_lost_by_leaving_or_by_anothers_change(visit, case_file, rewrite):
    page = visit(case_file)
    click(page, "Accept")
    expect(page.locator(".status")).to_have_text("Unsaved edits")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    rewrite(lambda data: data.update(owner="Kim"))
    press(page, "Control+s")
    expect(page.locator("dialog")).to_contain_text("changed by someone else")
    assert load_case(case_file).owner == "Kim"
    click(page, "Overwrite", "dialog")
    expect(page.locator(".status")).to_have_text("Saved")
    assert not load_case(case_file).steps[2].needs_review


def test_a_folder_opens_the_case_that_needs_review_most(visit, tmp_path, app_case):
    save_case(app_case.model_copy(update={"doubts": [], "steps": []}), tmp_path / "a.json")
    save_case(app_case, tmp_path / "b&c.json")
    page = visit(tmp_path)
    expect(page.locator(".case .pill")).to_have_text(["2 to review", "No doubts"])
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text("b&c.json")
    page.get_by_text("All cases").click()
    page.get_by_text("a.json").click()
    click(page, "Mark as reviewed")
    expect(page.locator(".status")).to_have_text("Saved")
    page.get_by_text("All cases").click()
    expect(page.locator(".case .pill")).to_have_text(["2 to review", "Reviewed"])


def test_300_steps_cost_the_page_no_more_than_what_is_in_sight(visit, tmp_path, app_case):
    screens = [app_case.screens[3].model_copy(update={"id": f"s{n}", "node": f"Page {n}"}) for n in range(301)]
    steps = [
        app_case.steps[3].model_copy(
            update={"start_s": 2.0 * n, "end_s": 2 * n + 0.1, "before": f"s{n}", "after": f"s{n + 1}", "expect": None}
            | {"typing": None, "typed": None, "needs_review": n % 100 == 50}
        )
        for n in range(300)
    ]
    source = app_case.source.model_copy(update={"duration_s": 600})
    save_case(
        app_case.model_copy(update={"steps": steps, "screens": screens, "source": source, "doubts": []}),
        tmp_path / "a.json",
    )
    page, count = visit(tmp_path / "a.json"), "document.querySelectorAll('*').length"
    assert page.evaluate(count) < 700
    assert len([url for url in page.asked if "/cases/" in url]) < 8

    watch = """() => { window.changes = 0; new MutationObserver((all) => (changes += all.length))
        .observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true}) }"""
    page.evaluate(watch)
    page.asked.clear()
    press(page, "3")
    shows(page, 'Long press "w"')
    assert page.evaluate("changes") < 100
    assert len(page.asked) <= 2

    press(page, "End")
    expect(page.locator(".row[aria-selected=true] .number")).to_have_text("300")
    expect(page.locator(".row[aria-selected=true]")).to_be_in_viewport()
    press(page, "n", "g")
    expect(page.locator(".graph [aria-pressed=true]")).to_have_text("151")
    assert page.evaluate(count) < 800
