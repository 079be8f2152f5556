import shutil

import pytest

from .reviewer import Reviewer


# One tab serves all these tests, since a browser is slow to start. It closes after them,
# because Playwright keeps an event loop running that other tests do not expect.
@pytest.fixture(scope="package")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser.new_context(offline=True).new_page()


@pytest.fixture
def reviewer(tab, tmp_path):
    someone, errors = Reviewer(tab, tmp_path), []
    listeners = {"dialog": someone.answer, "pageerror": lambda error: errors.append(error)}
    for name, listener in listeners.items():
        tab.on(name, listener)
    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.emulate_media(media="screen", color_scheme="light", forced_colors="none")
    yield someone
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    tab.goto("about:blank")
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert not errors
