"""The built program and the data sets, for the tests that hold a front to the program."""

import csv
import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "datasets/samples"
Row = dict[str, Any]


def run(*arguments: object) -> str:
    command = [str(word) for word in (ROOT / "build/facedir", *arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.stdout, done.stderr
    return done.stdout


def rows(*arguments: object) -> list[Row]:
    return [json.loads(line) for line in run(*arguments, "--format", "jsonl").splitlines()]


def data(name: str) -> Path:
    """Without it the test is skipped, or fails if FACEDIR_REQUIRE_DATA is set."""
    path = Path(os.environ.get("FACEDIR_DATA", ROOT / "datasets")).resolve() / name
    if not path.exists():
        (pytest.fail if "FACEDIR_REQUIRE_DATA" in os.environ else pytest.skip)(f"needs {path}")
    return path


def portraits() -> list[Path]:
    """The test rows of faces.csv."""
    with open(ROOT / "datasets/faces.csv", newline="") as table:
        return [data(row["path"]) for row in csv.DictReader(table) if row["split"] == "test"]


def check_against_program(pictures: list[Path], answers: list[Row | None]) -> None:
    """`answers` has each picture's largest face."""
    largest = {row["source"]: row for row in reversed(rows("classify", *pictures))}
    same = 0
    misses = []
    for picture, answer in zip(pictures, answers, strict=True):
        wanted = largest[str(picture)]
        same += wanted["direction"] == (answer and answer["direction"])
        if answer and wanted["direction"]:
            misses += [abs(answer[axis] - wanted[axis]) for axis in ("yaw", "pitch", "roll")]
    median = statistics.median(misses)
    print(f"the same direction on {same} of {len(pictures)}; median difference {median:.3f}°")
    assert same >= 0.995 * len(pictures)
    assert median <= 0.2
