"""The page's three jobs, done as a user would."""

import base64
import json
import re

import cv2
import numpy as np
from playwright.sync_api import expect
from program import ROOT, SAMPLES, check_against_program, portraits, rows, run


def press(page, name, role="button"):
    page.get_by_role(role, name=name).click()


def test_the_sample_shows_directions_and_gestures(visit):
    page = visit()
    for direction in ("left", "right", "up"):
        expect(page.locator("#verdict")).to_have_text(direction)
    for gesture in ("tilt-left", "shake"):
        expect(page.locator(f"[data-gesture={gesture}] b")).not_to_have_text("0")
    expect(page.locator("#announcer")).to_be_empty()


def test_look_with_a_camera(visit, clip):
    page = visit(clip)
    press(page, "Start the camera")
    for direction in ("right", "left"):
        expect(page.locator("#announcer")).to_have_text(direction)
        expect(page.locator("#verdict")).to_have_text(direction)
    expect(page.locator("#faces li")).to_have_count(2)
    expect(page.locator("[data-gesture=tilt-right] b")).not_to_have_text("0")
    track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
    press(page, "Stop the camera")
    expect(page.locator("video")).to_have_count(0)
    assert track.evaluate("track => track.readyState") == "ended"


def test_a_dropped_photo_is_upright_and_on_white(visit):
    page = visit()

    def drop(content):
        page.evaluate(
            """bytes => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([new Uint8Array(bytes)], "photo"));
              document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            }""",
            list(content),
        )

    face = cv2.imread(str(SAMPLES / "left/left01.jpg"))
    lying = cv2.imencode(".jpg", cv2.rotate(face, cv2.ROTATE_90_COUNTERCLOCKWISE))[1].tobytes()
    orientation_6 = "ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000"
    drop(lying[:2] + bytes.fromhex(orientation_6) + lying[2:])
    expect(page.locator("#announcer")).to_have_text("left")
    assert abs(int(page.locator("#angles dd").last.inner_text()[:-1])) < 20

    ink = 255 - cv2.imread(str(SAMPLES / "up/up01.jpg"), cv2.IMREAD_GRAYSCALE)
    drop(cv2.imencode(".png", np.dstack([0 * face, ink]))[1].tobytes())
    expect(page.locator("#announcer")).to_have_text("up")


def test_see_inside_shows_the_programs_numbers(visit, tmp_path):
    picture = tmp_path / "right.png"
    cv2.imwrite(str(picture), cv2.imread(str(SAMPLES / "right/right01.jpg")))
    (wanted,) = rows("classify", picture, "--model", "classic-face")
    page = visit()
    page.set_input_files("#photo-file", picture)
    expect(page.locator("#announcer")).to_have_text("right")
    press(page, "See inside", "tab")
    expect(page.locator("#hidden canvas")).to_have_count(30)
    shown = dict(text.split() for text in page.locator("#outputs > div").all_inner_texts())
    for name, score in {**wanted["scores"], "gap": wanted["confidence"]}.items():
        assert abs(float(shown[name]) - score) < 0.04
    lit = page.locator("#hidden canvas").evaluate_all(
        "tiles => tiles.map(tile => Number(tile.style.getPropertyValue('--lit')))"
    )
    assert 0 <= min(lit) < 0.2 and 0.8 < max(lit) <= 1
    levels = page.locator("#input").evaluate(
        "canvas => new Set(canvas.getContext('2d').getImageData(0, 0, 32, 30).data).size"
    )
    assert levels > 100


def test_teach_it_with_a_camera(visit, clip, tmp_path):
    names = ["window", "<b>door, é"]
    page = visit(clip)
    press(page, "Teach it", "tab")
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Name of class {number}").fill(name)
        if number == 2:  # wait until she has turned
            press(page, "Look", "tab")
            expect(page.locator("#verdict")).to_have_text("left")
            press(page, "Teach it", "tab")
        press(page, f"Record class {number}")
        expect(page.locator("#prompt")).to_have_text(f"Hold: {name}")
        expect(page.locator("#progress")).to_have_text(re.compile(rf"Recorded \d\d .*{name}"))
    press(page, "Train")
    expect(page.locator("#progress")).to_have_text(re.compile("Stopped early.* 100% "))
    expect(page.locator("#curve")).to_be_visible()
    for name in names:
        expect(page.locator("#own-scores .best")).to_contain_text(name)

    with page.expect_download() as download:
        press(page, "Download the model")
    model = tmp_path / download.value.suggested_filename
    download.value.save_as(model)
    described = json.loads(run("inspect", model, "--format", "json"))
    assert (described["classes"], described["layers"]) == (names, [960, 30, 2])
    answers = rows("classify", clip, "--model", model)
    assert [answers[frame]["direction"] for frame in (50, 160)] == names

    page = visit()
    press(page, "Teach it", "tab")
    page.set_input_files("#model-file", model)
    expect(page.locator("#own-scores")).to_contain_text(names[1])
    press(page, "See inside", "tab")
    expect(page.locator("#output-count")).to_have_text("2 outputs")


def test_teach_it_with_the_samples_and_stop(visit):
    page = visit()
    press(page, "Teach it", "tab")
    press(page, "Use the sample faces")
    expect(page.locator("#classes .count")).to_have_text(["10 pictures"] * 4)
    page.locator("#train").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator("#progress")).to_have_text("Training was stopped.")
    press(page, "Train")
    for direction in ("left", "right"):
        expect(page.locator("#own-scores .best")).to_contain_text(direction)


def test_the_programs_model_files_load(visit):
    page = visit()
    page.set_input_files("#photo-file", SAMPLES / "up/up01.jpg")
    press(page, "Teach it", "tab")
    version_1 = ROOT / "tests/fixtures/laboratory-crops-v1.model"
    for model in (ROOT / "models/general.model", ROOT / "models/classic.model", version_1):
        page.set_input_files("#model-file", model)
        expect(page.locator("#progress")).to_have_text(f"{model.name} is answering now.")
        expect(page.locator("#own-scores .best")).to_contain_text("up")


def test_real_portraits(visit):
    pictures = portraits()
    page = visit(reduced_motion="reduce")
    detect = page.evaluate_handle(
        """async () => {
          const engine = new (await import("./engine.js")).Engine();
          const { enoughPixels } = await engine.use({ name: "general" });
          const { openPhoto } = await import("./photo.js");
          return async (text) => {
            const file = new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "");
            const { element } = await openPhoto(file, enoughPixels);
            const [face] = (await engine.detect(await createImageBitmap(element))).faces;
            const [yaw, pitch, roll] = face?.angles ?? [];
            return face && { direction: face.direction, yaw, pitch, roll };
          };
        }"""
    )

    def content(path):
        is_readable = path.suffix != ".pgm"
        file = path.read_bytes() if is_readable else cv2.imencode(".png", cv2.imread(str(path)))[1]
        return base64.b64encode(file).decode()

    answers = []
    for first in range(0, len(pictures), 100):
        files = [content(path) for path in pictures[first : first + 100]]
        answers += detect.evaluate("(detect, files) => Promise.all(files.map(detect))", files)
    check_against_program(pictures, answers)
