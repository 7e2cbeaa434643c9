import cv2
import facedir
import pytest
from program import SAMPLES


@pytest.fixture(scope="session")
def detector():
    return facedir.Detector()


@pytest.fixture
def rgb():
    """A face that looks left, tinted so that the order of the channels matters."""
    grey = cv2.imread(str(SAMPLES / "left/left01.jpg"), cv2.IMREAD_GRAYSCALE)
    return cv2.merge([grey, grey // 2 + 20, 255 - grey])
