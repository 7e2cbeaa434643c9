"""The answers. They are named tuples, so a list of them is a table: pandas.DataFrame(faces)."""

from typing import Literal, NamedTuple


class Box(NamedTuple):
    """In pixels from the top left corner. It may reach outside the picture."""

    x: float
    y: float
    width: float
    height: float


class Face(NamedTuple):
    """The answer for one face. Angles are in degrees, and only a pose model gives them."""

    id: int
    """0, 1, ... by size in a picture; in video it stays with the person."""
    direction: str
    """The class with the highest score. Left is the person's own."""
    confidence: float
    """The highest score minus the second highest."""
    status: Literal["ok", "uncertain"]
    box: Box | None
    """None from a model that looks at the whole frame."""
    yaw: float | None
    """Above 0 toward the person's own right, which is the picture's left."""
    pitch: float | None
    """Above 0 upward."""
    roll: float | None
    """Above 0 clockwise in the picture."""
    scores: dict[str, float]
    """0 to 1 for each class."""
    doubt: str
    """Why the answer is uncertain; empty if it is not."""
    time: float | None
    """The frame's, in seconds; None for a still picture."""


class Event(NamedTuple):
    """A face has entered a direction, left it, or made a gesture."""

    time: float
    face: int
    """Its id."""
    kind: Literal["enter", "leave", "gesture"]
    direction: str
    """For a gesture: nod, shake, tilt-left, tilt-right, or "hold-" and a direction."""


class Update(NamedTuple):
    """What one frame brought."""

    faces: list[Face]
    """Largest first, with the frame's own angles."""
    events: list[Event]
    """Everybody's."""
    user: int | None
    """The id of the one person who steers; None while they are out of view."""
    user_events: list[Event]
    """That person's alone, once they have come to rest. Act on these."""
    prompt: str
    """What to tell the user while calibrating; otherwise empty."""
