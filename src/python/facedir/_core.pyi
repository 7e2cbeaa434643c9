from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

# id, direction, confidence, scores, box, angles, doubt
FaceTuple: TypeAlias = tuple[
    int,
    str,
    float,
    list[float],
    tuple[float, float, float, float] | None,
    tuple[float, float, float] | None,
    str,
]
EventTuple: TypeAlias = tuple[float, int, Literal["enter", "leave", "gesture"], str]
# faces, events, user, user's events, prompt
UpdateTuple: TypeAlias = tuple[list[FaceTuple], list[EventTuple], int | None, list[EventTuple], str]

VERSION: str
MAX_MODEL_MEGABYTES: int

def is_built_in(name: str, /) -> bool: ...
def require_within_limit(width: int, height: int, /) -> None: ...

class Detector:
    def __init__(
        self, name: str, file: bytes | None, min_face: float, limits: tuple[float, float] | None, /
    ) -> None: ...
    def classes(self) -> list[str]: ...
    def detect(self, pixels: NDArray[np.uint8], bgr: bool, /) -> list[FaceTuple]: ...

class Tracker:
    def __init__(
        self,
        detector: Detector,
        gestures: bool,
        smooth: bool,
        dwell: float | None,
        hold: float,
        rest: str,
        /,
    ) -> None: ...
    def update(self, pixels: NDArray[np.uint8], bgr: bool, seconds: float, /) -> UpdateTuple: ...
    def update_without_frame(self, seconds: float, /) -> UpdateTuple: ...
    def recentre(self) -> bool: ...
    def calibrate(self) -> None: ...
