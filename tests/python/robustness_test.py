"""Any array gives the right answer or a ValueError, and nothing crashes the interpreter."""

import gc
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import facedir
import numpy as np
import pytest
from program import ROOT, SAMPLES


def test_layout_changes_nothing(detector, rgb):
    wanted = detector.detect(rgb)
    assert [face.direction for face in wanted] == ["left"]
    bgr = np.ascontiguousarray(rgb[..., ::-1])
    rgba = np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)])
    views = [
        np.frombuffer(rgb.tobytes(), np.uint8).reshape(rgb.shape),  # read-only
        np.asfortranarray(rgb),
        np.pad(rgb, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5],
        np.repeat(np.repeat(rgb, 2, 0), 2, 1)[::2, ::2],
        rgb[::-1].copy()[::-1],
        rgb[:, ::-1].copy()[:, ::-1],
        rgb.transpose(2, 0, 1).copy().transpose(1, 2, 0),
        bgr[..., ::-1],
        rgba,
        rgba[..., :3],
    ]
    for view in views:
        assert detector.detect(view) == wanted
    assert detector.detect(bgr, bgr=True) == wanted
    assert detector.detect(rgb[..., ::-1], bgr=True) == wanted
    assert detector.detect(bgr) != wanted
    assert detector.detect(rgb[..., 0]) == detector.detect(rgb[..., :1].copy())


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (None, "NumPy array, not NoneType"),
        ("face.jpg", "NumPy array, not str"),
        (np.zeros((9, 9), np.float32), "uint8.*not float32"),
        (np.zeros((9, 9), np.uint16), "not uint16"),
        (np.zeros((9, 9), bool), "not bool"),
        (np.zeros((), np.uint8), r"not \(\)"),
        (np.zeros(9, np.uint8), r"not \(9,\)"),
        (np.zeros((0, 9), np.uint8), "must have pixels"),
        (np.zeros((9, 9, 2), np.uint8), "shape"),
        (np.zeros((3, 9, 9), np.uint8), "shape"),
        (np.zeros((1, 9, 9, 3), np.uint8), "shape"),
        (np.broadcast_to(np.uint8(0), (2**20, 2**20)), "limit of 250 megapixels"),
    ],
)
def test_wrong_pictures(detector, picture, cause):
    with pytest.raises(ValueError, match=cause):
        detector.detect(picture)
    with pytest.raises(ValueError, match=cause):
        facedir.Tracker(detector).update(picture, 0)


def test_wrong_options(detector, rgb):
    for call in (
        lambda: facedir.Detector(min_face=float("nan")),
        lambda: facedir.Detector(limits=(0, 18)),
        lambda: facedir.Detector("classic", limits=(24, 18)),
        lambda: facedir.Tracker("general"),
        lambda: facedir.Tracker(detector, dwell=-1),
        lambda: facedir.Tracker(detector, rest="asleep"),
        lambda: facedir.Tracker(facedir.Detector("classic")).calibrate(),
        lambda: facedir.Tracker(detector).update(rgb, float("nan")),
    ):
        with pytest.raises(ValueError):
            call()


def test_wrong_model_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        facedir.Detector("generall")
    with pytest.raises(ValueError, match="left01.jpg"):
        facedir.Detector(SAMPLES / "left/left01.jpg")
    cut = tmp_path / "cut-é\udcff.model"
    cut.write_bytes((ROOT / "models/classic.model").read_bytes()[:-9])
    with pytest.raises(ValueError, match="cannot load the model .*cut-é"):
        facedir.Detector(cut)


@pytest.mark.parametrize("model", ["general", "classic", "classic-face"])
def test_random_shapes_and_times(model, rgb):
    random = np.random.default_rng(1)
    detector = facedir.Detector(model)
    tracker = facedir.Tracker(detector, gestures=model == "general")
    for _ in range(150):
        height, width = np.exp(random.uniform(0, 6.5, 2)).astype(int)
        noise = random.integers(0, 256, (height, width, random.choice([1, 3, 4])), np.uint8)
        picture = [noise, rgb, rgb[:height, :width], np.broadcast_to(noise[0], noise.shape)][
            random.integers(4)
        ][:: random.choice([-1, 1])]
        seconds = random.choice([0, -1e300, 1e300, random.uniform(0, 9)])
        for face in detector.detect(picture) + tracker.update(picture, seconds).faces:
            assert 0 <= face.confidence <= 1 and face.direction in detector.classes


def test_a_tracker_outlives_its_detector(rgb):
    tracker = facedir.Tracker(facedir.Detector())
    gc.collect()
    assert tracker.update(rgb, 0).faces[0].direction == "left"


def test_threads_share_a_detector_and_a_tracker(detector, rgb):
    tracker = facedir.Tracker(detector)
    with ThreadPoolExecutor(4) as pool:
        stills = list(pool.map(lambda _: detector.detect(rgb), range(100)))
        updates = list(pool.map(lambda step: tracker.update(rgb, step / 30), range(200)))
    assert stills == [detector.detect(rgb)] * 100
    assert {update.faces[0].direction for update in updates} == {"left"}


def test_other_threads_run_during_a_call(detector, rgb):
    picture = np.tile(rgb, (8, 8, 1))
    found = []
    worker = threading.Thread(target=lambda: found.extend(detector.detect(picture)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a release of the GIL lets this thread go on
    try:
        worker.start()
        was_under_way = not found
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert was_under_way and len(found) == 64


def test_exiting_while_a_daemon_thread_detects():
    script = """
import threading, time, numpy, facedir
def watch(tracker, frame):
    while True:
        tracker.update(frame, time.monotonic())
for _ in range(3):
    frame = numpy.zeros((120, 160), numpy.uint8)
    threading.Thread(target=watch, args=(facedir.Tracker(), frame), daemon=True).start()
time.sleep(0.05)
"""
    for _ in range(5):
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, b"")
