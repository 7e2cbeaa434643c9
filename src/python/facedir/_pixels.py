"""From any array of pixels to one that the core can read."""

import numpy as np
from numpy.typing import NDArray

from facedir import _core


def readable(picture: object, bgr: bool) -> tuple[NDArray[np.uint8], bool]:
    """Height x width x channels with each row in one piece, and whether blue comes first."""
    if not isinstance(picture, np.ndarray):
        raise ValueError(f"a picture must be a NumPy array, not {type(picture).__name__}")
    if picture.dtype != np.uint8:
        raise ValueError(f"a picture must be of uint8, from 0 to 255, not {picture.dtype}")
    pixels = np.asarray(picture)  # a subclass may index otherwise
    if pixels.ndim == 2:
        pixels = pixels[:, :, np.newaxis]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or pixels.size == 0:
        raise ValueError(
            "a picture must have pixels, and the shape (height, width) or "
            f"(height, width, 1, 3 or 4), not {picture.shape}"
        )
    height, width, channels = pixels.shape
    _core.require_within_limit(width, height)
    if channels == 3 and pixels.strides[2] == -1:  # frame[..., ::-1] needs no copy
        pixels, bgr = pixels[:, :, ::-1], not bgr
    if not pixels[0].flags.c_contiguous:
        pixels = np.ascontiguousarray(pixels)
    return pixels, bool(bgr)
