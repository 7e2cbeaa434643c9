import subprocess

import pytest
from browser import chromium, serving
from playwright.sync_api import expect, sync_playwright
from program import ROOT, data

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def server():
    with serving(ROOT / "build/web/page") as running:
        yield running


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Real video: a turn that is held for 8 s to the right and to the left; then two who tilt."""
    path = tmp_path_factory.mktemp("camera") / "clip.y4m"
    graph = "[0]loop=100:1:15,loop=100:1:4[turn];[turn][1]concat,setpts=N/12/TB"
    inputs = ["-i", data("clips/intel_one_turn.mp4"), "-i", data("clips/intel_two_people.mp4")]
    subprocess.run(
        ["ffmpeg", "-v", "error", *inputs, "-lavfi", graph, "-r", "12", path], check=True
    )
    return path


@pytest.fixture
def visit(playwright, server):
    """Opens the page in a new browser, and fails the test if it throws or its policy objects."""
    browsers = []
    faults = []

    def open_page(clip=None, *, allowed=True, script="", is_probing=False, **options):
        flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={clip}"]
        flags.append("--use-fake-ui-for-media-stream" if allowed else "--deny-permission-prompts")
        browsers.append(chromium(playwright, *(flags if clip else [])))
        page = browsers[-1].new_page(**options)
        page.add_init_script(script)
        page.on("pageerror", faults.append)
        if not is_probing:
            page.on("console", lambda note: note.type == "error" and faults.append(note.text))
        page.goto(server.url)
        expect(page.locator("#verdict")).to_have_text("straight")
        return page

    yield open_page
    for browser in browsers:
        browser.close()
    assert faults == []
