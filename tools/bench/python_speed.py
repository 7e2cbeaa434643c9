"""python_speed.py FRAMES MEDIAPIPE_MODEL BUILD prints seconds and bytes as JSON."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Track = Callable[[NDArray[np.uint8], float], bool]  # whether it saw a face
frames_file, peer_model, build = sys.argv[1:4]


# Each imports its own library, so that a new process can time that too.
def new_facedir() -> Track:
    import facedir

    tracker = facedir.Tracker()
    return lambda frame, seconds: bool(tracker.update(frame, seconds).faces)


def new_mediapipe() -> Track:
    import mediapipe as mp

    vision = mp.tasks.vision
    landmarker = vision.FaceLandmarker.create_from_options(
        vision.FaceLandmarkerOptions(
            base_options=mp.tasks.BaseOptions(model_asset_path=peer_model),
            running_mode=vision.RunningMode.VIDEO,
            output_facial_transformation_matrixes=True,
        )
    )

    def track(frame: NDArray[np.uint8], seconds: float) -> bool:
        image = mp.Image(mp.ImageFormat.SRGB, frame)
        return bool(landmarker.detect_for_video(image, round(1000 * seconds)).face_landmarks)

    return track


TRACKERS = {"": new_facedir, "peer ": new_mediapipe}


def frame_time(track: Track, frames: NDArray[np.uint8]) -> float:
    frame = frames[0].copy()  # in the cache, as after decoding
    elapsed = 0.0
    seen = 0
    for number, pixels in enumerate(frames):
        frame[:] = pixels
        start = time.perf_counter()
        seen += track(frame, number / 30)
        elapsed += time.perf_counter() - start
    if seen < 0.95 * len(frames):
        raise RuntimeError(f"a face was seen in only {seen} frames")
    return elapsed / len(frames)


def main() -> None:
    if len(sys.argv) > 4:
        frame = np.fromfile(frames_file, np.uint8, 480 * 640 * 3).reshape(480, 640, 3)
        start = time.perf_counter()
        track = TRACKERS[sys.argv[4]]()
        track(frame, 0)
        print(time.perf_counter() - start)
        return
    frames = np.fromfile(frames_file, np.uint8).reshape(-1, 480, 640, 3)
    results: dict[str, float] = {"wheel": next(Path(build).glob("wheel/*.whl")).stat().st_size}
    for who, new in TRACKERS.items():
        rounds = range(3 if who else 9)
        results[who + "frame"] = statistics.median(frame_time(new(), frames) for _ in rounds)
        command = [sys.executable, *sys.argv, who]
        results[who + "start"] = statistics.median(
            float(subprocess.check_output(command)) for _ in rounds
        )
    print(json.dumps(results))


main()
