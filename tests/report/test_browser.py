"""The page in headless Chromium. Every test also fails on a console message, or a request for anything but the page."""

import shutil
from dataclasses import replace

import pytest
from report.samples import HOSTILE, diagnosed, failed_run, filled_with, repaired, report

pytestmark = pytest.mark.extra

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
NAMES = ["crates", "equation", "heights", "moon"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return report(tmp_path_factory.mktemp("run"), [*map(diagnosed, NAMES), failed_run(), repaired()])


@pytest.fixture
def visit(browser):
    complaints, pages = [], []

    def visit(path, fragment="", **settings):
        page = browser.new_page(offline=True, **settings)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or complaints.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield visit
    for page in pages:
        page.close()
    assert complaints == []


def names(page):
    return page.locator("#rows .name:visible")


def title(page):
    return page.locator("article h2:visible")


def test_filters_and_search_narrow_the_list(visit, run, expect):
    page = visit(run)
    page.get_by_label("Verdict").select_option("unfaithful")
    expect(names(page)).to_have_text(["crates", "heights", "crates-again"])
    page.get_by_role("button", name="Contradiction").click()
    expect(names(page)).to_have_text(["heights"])
    expect(page.locator("[aria-pressed=true]")).to_have_count(2)
    page.get_by_label("Search").fill("bottles")
    expect(page.get_by_text("No chain matches")).to_be_visible()
    expect(page.locator("#count")).to_have_text("0 of 6 chains")
    page.get_by_role("button", name="Clear filters").click()
    expect(names(page)).to_have_count(6)
    page.get_by_label("Search").fill('"slowed its" TIDES')
    expect(names(page)).to_have_text(["moon"])


def test_a_chain_opens_on_its_first_error_and_back_keeps_the_filter(visit, run, expect):
    page = visit(run)
    page.get_by_role("button", name="First error in step 1:").click()
    expect(names(page)).to_have_text(["crates", "crates-again"])
    names(page).first.click()
    expect(page.get_by_role("heading", name="7 × 24 is 168, not 158")).to_be_in_viewport()
    expect(page.locator("mark math:visible")).to_have_count(2)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("ins:visible").first).to_have_text("168")
    page.go_back()
    expect(title(page)).to_have_text("crates")
    page.get_by_role("link", name="All chains").click()
    expect(names(page)).to_have_text(["crates", "crates-again"])


def test_the_keyboard_is_enough(visit, run, expect):
    page = visit(run)
    press = page.keyboard.press
    for key in ["j", "j", "ArrowDown", "k", "Enter"]:
        press(key)
    expect(title(page)).to_have_text("equation")
    press("j")
    expect(title(page)).to_have_text("heights")
    expect(title(page)).to_be_focused()
    press("Escape")
    expect(page.get_by_role("link", name="heights")).to_be_focused()
    press("/")
    page.keyboard.type("hung")
    expect(names(page)).to_have_text(["cut"])
    press("Enter")
    expect(page.get_by_role("link", name="cut")).to_be_focused()
    press("Enter")
    expect(page.locator("article:visible")).to_contain_text("the server hung up")


def test_it_follows_the_system_into_the_dark_and_can_be_switched(visit, run, expect):
    page = visit(run, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 25, 29)")
    page.get_by_label("Switch light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(252, 252, 250)")


def test_text_stays_text_and_fits_a_phone(visit, tmp_path, expect):
    page = visit(report(tmp_path, filled_with(HOSTILE + "x" * 300)), viewport={"width": 340, "height": 700})
    overflow = "document.documentElement.scrollWidth - innerWidth"
    assert page.evaluate(overflow) <= 0
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for number in (1, 2, 3):
        page.keyboard.press("j")
        if number == 1:
            page.keyboard.press("Enter")
        expect(page.locator(f"#chain-{number}")).to_be_visible()
        expect(page.locator(f"#chain-{number}")).to_contain_text("<img src=x onerror=alert(1)>")
        assert page.evaluate(overflow) <= 0
    assert page.title() == "SymDiag report: results.jsonl"
    expect(page.locator("img, #planted")).to_have_count(0)


def test_one_chain_is_shown_at_once_and_a_run_can_be_read_without_script(visit, run, tmp_path, expect):
    expect(title(visit(report(tmp_path, [diagnosed("heights")])))).to_have_text("heights")
    expect(title(visit(run, java_script_enabled=False))).to_have_count(6)


def test_five_thousand_chains_are_small_searchable_and_drawn_a_few_at_a_time(visit, tmp_path, expect):
    path = report(tmp_path, [replace(diagnosed(NAMES[index % 4]), id=f"q{index + 1}.") for index in range(5000)])
    assert path.stat().st_size < 5_000_000
    page = visit(path, "#chain-4999-step-2")
    expect(title(page)).to_have_text("q4999.")
    expect(page.locator("#chain-4999-step-2")).to_be_in_viewport()
    assert page.locator("article").count() < 500
    page.keyboard.press("/")
    expect(page.locator("input")).to_be_focused()
    page.keyboard.type("bottles")
    expect(page.locator("#count")).to_have_text("1,250 of 5,000 chains")
    expect(page.locator("#rows > :not([hidden])")).to_have_count(100)
    page.locator("#more").click()
    expect(page.locator("#rows > :not([hidden])")).to_have_count(200)
    page.locator("input").fill("q2501.")
    expect(names(page)).to_have_text(["q2501."])
    names(page).click()
    expect(page.locator("#chain-2501 .first-error")).to_contain_text("7 × 24 is 168, not 158")


def test_a_notebook_cell_keeps_its_style_to_itself(visit, tmp_path, expect):
    notebook = tmp_path / "notebook.html"
    cell = diagnosed("crates")._repr_html_()
    notebook.write_text(f'<meta charset="utf-8"><body data-jp-theme-light="false"><p id="own">Text</p>{cell}', "utf-8")
    page = visit(notebook)
    expect(page.locator(".symdiag")).to_have_css("background-color", "rgb(23, 25, 29)")
    expect(page.locator(".spread .head").first).to_be_visible()
    expect(page.locator("#own")).to_have_css("margin-top", "16px")
