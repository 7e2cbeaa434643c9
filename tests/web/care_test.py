"""Privacy, things that go wrong, and who can use the page."""

import re

import pytest
from browser import serving
from playwright.sync_api import expect
from program import ROOT, SAMPLES

BUSY = """navigator.mediaDevices.getUserMedia = async () => {
  throw new DOMException("Could not start video source", "NotReadableError");
}"""


def test_neither_the_page_nor_its_worker_can_connect(visit, server, tmp_path):
    page = visit(is_probing=True)
    (worker,) = page.workers
    with serving(tmp_path) as other:
        for place in (page, worker):
            for url in (server.url, other.url):
                attempt = (
                    "url => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused')"
                )
                assert place.evaluate(attempt, url + "leak") == "refused"
        page.evaluate(
            "url => Object.assign(new Image(), { src: url }).decode().catch(() => {})", other.url
        )
    assert other.asked == [] and "/leak" not in server.asked


def test_it_asks_only_for_its_own_files_and_stores_nothing(visit, server, clip):
    server.asked.clear()
    page = visit(clip)
    page.click("#camera")
    expect(page.locator("#announcer")).to_have_text("right")
    assert all((ROOT / "build/web/page" / path[1:]).exists() for path in server.asked)
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("refused", "The camera was refused"),
        ("missing", "No camera was found"),
        ("busy", "The camera is busy"),
        ("unplugged", "The camera was unplugged"),
    ],
)
def test_camera_trouble_leaves_a_way_on(visit, clip, trouble, message):
    page = visit(
        None if trouble == "missing" else clip,
        allowed=trouble != "refused",
        script=BUSY if trouble == "busy" else "",
    )
    page.click("#camera")
    if trouble == "unplugged":
        page.locator("video").evaluate(
            "video => video.srcObject.getTracks()[0].dispatchEvent(new Event('ended'))"
        )
    expect(page.locator("#problem")).to_have_text(re.compile(f"{message}.*open a photo"))
    expect(page.locator("#camera")).to_have_text("Start the camera")
    page.set_input_files("#photo-file", SAMPLES / "up/up01.jpg")
    expect(page.locator("#announcer")).to_have_text("up")
    expect(page.locator("#problem")).to_be_empty()


def test_wrong_files_lose_nothing(visit):
    page = visit()
    text = {"name": "<i>notes.txt", "mimeType": "text/plain", "buffer": b"hello"}
    page.set_input_files("#photo-file", text)
    expect(page.locator("#problem")).to_contain_text("<i>notes.txt is no picture")
    page.click("#teach-tab")
    page.set_input_files("#model-file", ROOT / "models/classic-face.model")
    expect(page.locator("#progress")).to_contain_text("is answering now")
    page.set_input_files("#model-file", text)
    expect(page.locator("#teach-problem")).to_contain_text("Cannot load the model <i>notes.txt")
    expect(page.locator("#own-scores .best")).to_contain_text("right")


def test_training_says_what_is_missing(visit):
    page = visit()
    page.click("#teach-tab")
    page.click("#train")
    expect(page.locator("#teach-problem")).to_have_text("Record “rest” first.")
    page.click("#use-samples")
    expect(page.locator("#classes li")).to_have_count(4)
    page.get_by_label("Name of class 2").fill("Straight")
    page.click("#train")
    expect(page.locator("#teach-problem")).to_have_text("Two classes are named “Straight”.")
    for _ in range(2):
        page.click("#add-class")
    expect(page.locator("#add-class")).to_be_hidden()


def test_by_keyboard_alone(visit):
    page = visit()
    for keys, focused in [
        ("Tab", "camera"),
        ("Tab Tab Enter", "sample"),
        ("Tab ArrowRight", "inside-tab"),
        ("End", "teach-tab"),
        ("Tab " * 9 + "Enter", "train"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.locator(f"#{focused}")).to_be_focused()
    expect(page.locator("#sample")).to_have_text("Play the sample")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Your network is answering now")


def test_on_a_phone(visit):
    page = visit(viewport={"width": 320, "height": 640}, is_mobile=True, has_touch=True)
    for tab in page.get_by_role("tab").all():
        tab.tap()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        for button in page.locator("button:visible").all():
            box = button.bounding_box()
            assert box["x"] + box["width"] <= 320 and box["height"] >= 44
