"""Which way is this face pointing?

    for face in facedir.Detector().detect(rgb):
        print(face.direction, face.confidence, face.yaw, face.pitch, face.roll)

The built-in weights are for non-commercial use only: they learned from WIDER FACE.
"""

from __future__ import annotations

import os

import numpy as np
from numpy.typing import NDArray

from facedir import _core
from facedir._pixels import readable
from facedir._results import Box, Event, Face, Update

__all__ = ["Box", "Detector", "Event", "Face", "Tracker", "Update"]
__version__ = _core.VERSION


class Detector:
    """A loaded model. Any number of threads may use one at once.

    Args:
        model: "general", "classic", "classic-face", or a file from `facedir train`.
        min_face: The smallest face to look for, as a share of a picture's long side. By default
            it is 1/48, and 1/24 in video.
        limits: The degrees, sideways and vertical, at which straight ends; (24, 18) by default.

    Raises:
        OSError: The file cannot be read.
        ValueError: It is no whole model, or an option is out of range.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "general",
        *,
        min_face: float | None = None,
        limits: tuple[float, float] | None = None,
    ) -> None:
        name = os.fsencode(model).decode(errors="replace")
        file = None if isinstance(model, str) and _core.is_built_in(name) else _read_model(model)
        self._core = _core.Detector(name, file, min_face or 0, limits)
        self._classes = tuple(self._core.classes())

    @property
    def classes(self) -> tuple[str, ...]:
        """The directions, or other classes, that the model tells apart."""
        return self._classes

    def detect(self, picture: NDArray[np.uint8], *, bgr: bool = False) -> list[Face]:
        """The faces of a picture, largest first.

        Args:
            picture: Grey, RGB or RGBA, as height x width x channels. Alpha is ignored.
            bgr: Blue comes first, as from OpenCV.

        Raises:
            ValueError: The picture has another shape or type, or is too large.
        """
        return [self._face(face, None) for face in self._core.detect(*readable(picture, bgr))]

    def _face(self, face: _core.FaceTuple, time: float | None) -> Face:
        number, direction, confidence, scores, box, angles, doubt = face
        yaw, pitch, roll = angles or (None, None, None)
        return Face(
            number,
            direction,
            confidence,
            "uncertain" if doubt else "ok",
            Box(*box) if box else None,
            yaw,
            pitch,
            roll,
            dict(zip(self._classes, scores, strict=True)),
            doubt,
            time,
        )


class Tracker:
    """Follows faces through one video, with steady ids, far faster than detecting them anew.

    Args:
        detector: The model to use; by default, "general".
        gestures: Also report nods, shakes and tilts. A quick turn that may yet become one is then
            reported once it has not.
        hold: The seconds in a direction that make a "hold-" gesture; by default there are none.
        dwell: The seconds for which a direction must hold to be entered; 0.15 by default.
        rest: The class that fires nothing; by default "rest" or "straight".
        smooth: Filter the angles that events go by. Faces keep each frame's own.
    """

    def __init__(
        self,
        detector: Detector | None = None,
        *,
        gestures: bool = False,
        hold: float | None = None,
        dwell: float | None = None,
        rest: str | None = None,
        smooth: bool = True,
    ) -> None:
        if not isinstance(detector, Detector | None):
            raise ValueError(f"a tracker needs a Detector, not {type(detector).__name__}")
        self._detector = detector or Detector()
        self._core = _core.Tracker(
            self._detector._core, bool(gestures), bool(smooth), dwell, hold or 0, rest or ""
        )

    def update(self, frame: NDArray[np.uint8], seconds: float, *, bgr: bool = False) -> Update:
        """Takes the next frame, which is as for `Detector.detect` and may change its size.

        If `seconds` has not risen, the frame counts as 1/30 s later.

        Raises:
            ValueError: The frame is no picture, or the time no finite number. Nothing has changed.
        """
        return self._update(self._core.update(*readable(frame, bgr), seconds), seconds)

    def update_without_frame(self, seconds: float) -> Update:
        """For when frames stall or end: every direction is left, as the events then tell."""
        return self._update(self._core.update_without_frame(seconds), seconds)

    def recentre(self) -> bool:
        """Takes the user's present pose as straight ahead. False if no face has angles."""
        return self._core.recentre()

    def calibrate(self) -> None:
        """Learns the user's centre and range over the next 15 s. Show them `Update.prompt`."""
        self._core.calibrate()

    def _update(self, update: _core.UpdateTuple, seconds: float) -> Update:
        faces, events, user, user_events, prompt = update
        return Update(
            [self._detector._face(face, float(seconds)) for face in faces],
            [Event(*event) for event in events],
            user,
            [Event(*event) for event in user_events],
            prompt,
        )


def _read_model(path: str | os.PathLike[str]) -> bytes:
    limit = _core.MAX_MODEL_MEGABYTES
    with open(path, "rb") as file:
        content = file.read((limit << 20) + 1)
    if len(content) > limit << 20:
        raise ValueError(f"{os.fspath(path)} is larger than the limit of {limit} MB")
    return content
