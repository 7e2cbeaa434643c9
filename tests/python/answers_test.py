"""The wheel gives the program's answers."""

import importlib.metadata
import pickle
import re
import subprocess
import time
from pathlib import Path

import cv2
import facedir
import numpy as np
import pandas
import pytest
from program import ROOT, SAMPLES, check_against_program, data, portraits, rows, run


def grey(path):
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def check_same(face, row):
    assert (face.id, face.direction, face.status) == (row["face"], row["direction"], row["status"])
    assert face.doubt == (row["message"] or "")
    assert face.scores == pytest.approx(row["scores"], abs=1e-3)
    assert face.confidence == pytest.approx(row["confidence"], abs=1e-3)
    assert face.box == pytest.approx(row["box"], abs=0.06)
    for axis in ("yaw", "pitch", "roll"):
        assert getattr(face, axis) == pytest.approx(row[axis], abs=0.02)


@pytest.mark.parametrize(
    "model",
    ["general", "classic", "classic-face", ROOT / "tests/fixtures/laboratory-crops-v1.model"],
)
def test_each_kind_of_model(model):
    detector = facedir.Detector(model)
    for row in rows("classify", SAMPLES, "--model", model):
        (face,) = detector.detect(grey(row["source"]))
        check_same(face, row)
        assert detector.classes == tuple(row["scores"])


def test_options():
    picture = SAMPLES / "left/left01.jpg"
    (row,) = rows("classify", picture, "--limits", "85,85", "--min-face", "0.25")
    (face,) = facedir.Detector(limits=(85, 85), min_face=0.25).detect(grey(picture))
    check_same(face, row)
    assert face.direction == "straight"


def test_real_portraits_as_opencv_reads_them(detector):
    pictures = portraits()
    found = [detector.detect(cv2.imread(str(path)), bgr=True) for path in pictures]
    check_against_program(pictures, [faces[0]._asdict() if faces else None for faces in found])


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Two people who tilt their heads, stored without loss so that both sides see the same."""
    path = tmp_path_factory.mktemp("video") / "tilting.mkv"
    source = ["-i", data("clips/intel_two_people.mp4"), "-vf", "fps=25"]
    lossless = ["-pix_fmt", "gray", "-c:v", "ffv1", "-color_range", "pc", "-an"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *lossless, path], check=True)
    return path


def updates_of(video, tracker):
    capture = cv2.VideoCapture(str(video))
    updates = []
    while (frame := capture.read()[1]) is not None:
        updates.append(tracker.update(frame, len(updates) / 25, bgr=True))
    return [*updates, tracker.update_without_frame((len(updates) - 1) / 25)]


def test_tracked_faces(video, detector):
    faces = [
        face for update in updates_of(video, facedir.Tracker(detector)) for face in update.faces
    ]
    wanted = [row for row in rows("webcam", video, "--no-window") if row["direction"]]
    assert len(faces) == len(wanted) > 100
    for face, row in zip(faces, wanted, strict=True):
        check_same(face, row)
        assert face.time == pytest.approx(row["time"])


def test_events_and_gestures(video, detector):
    updates = updates_of(video, facedir.Tracker(detector, gestures=True))
    events = [event for update in updates for event in update.events]
    wanted = rows("classify", video, "--events", "--gestures")
    assert [event[1:] for event in events] == [
        (row["face"], row["event"], row["direction"]) for row in wanted
    ]
    assert [event.time for event in events] == pytest.approx(
        [row["time"] for row in wanted], abs=0.05
    )
    assert {event.kind for event in events} == {"enter", "leave", "gesture"}


def test_recentring_and_calibrating(detector):
    tracker = facedir.Tracker(detector)
    left = grey(SAMPLES / "left/left01.jpg")
    assert not tracker.recentre()
    assert tracker.update(left, 0).faces[0].direction == "left"
    assert tracker.recentre()
    update = tracker.update(left, 0.1)
    assert (update.faces[0].direction, update.user, update.prompt) == ("straight", 0, "")
    tracker.calibrate()
    assert "Get ready" in tracker.update(left, 0.2).prompt


def test_results_are_a_table_and_can_be_pickled(detector):
    pair = np.hstack([grey(SAMPLES / "left/left01.jpg"), grey(SAMPLES / "up/up01.jpg")])
    faces = detector.detect(pair)
    assert sorted(pandas.DataFrame(faces).direction) == ["left", "up"]
    assert pickle.loads(pickle.dumps(faces)) == faces


def test_the_wheel():
    assert run("--version").split()[1] == facedir.__version__
    assert importlib.metadata.requires("facedir") == ["numpy"]
    package = Path(facedir.__file__).parent
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    (wheel,) = (ROOT / "build/wheel").glob("*.whl")
    assert wheel.stat().st_size < 6e6


def run_example(heading, video, monkeypatch):
    """The manual's code, with `video` for whatever it opens."""
    manual = (ROOT / "docs/python.md").read_text()
    code = re.search(f"## {heading}\n.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    capture = cv2.VideoCapture(str(video))
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: capture)
    monkeypatch.setattr(time, "monotonic", lambda: capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
    names = {}
    exec(code, names)
    return names


def test_the_manuals_webcam_loop(video, monkeypatch, capsys):
    run_example("A webcam", video, monkeypatch)
    assert "gesture tilt-right" in capsys.readouterr().out


def test_the_manuals_table(monkeypatch):
    clip = data("clips/intel_two_people.mp4")
    table = run_example("From a video to a table", clip, monkeypatch)["table"]
    wanted = pandas.DataFrame(rows("classify", clip)).dropna(subset="direction")
    assert len(table) == pytest.approx(len(wanted), rel=0.03)
    assert table.time.max() == pytest.approx(wanted.time.max(), abs=0.1)
    assert table.yaw.median() == pytest.approx(wanted.yaw.median(), abs=2)
