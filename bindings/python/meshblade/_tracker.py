"""From a finger or a sword that is seen in each frame, to one cut for each swing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from . import _core
from ._arrays import vector
from ._scene import Scene
from ._shapes import Camera, Shape


class Strike(NamedTuple):
    """A cut that a swing has earned: `scene.cut(shape, only=object)`."""

    object: int
    shape: Shape


def _strikes(found: Sequence[tuple[int, _core.Shape]]) -> list[Strike]:
    return [Strike(number, Shape(shape)) for number, shape in found]


class Tracker:
    """Follows one sword or finger. An object is struck when the edge leaves its box, or the swing ends.

    Motion below `min_speed`, in units or pixels a second, cuts nothing. A `curved` one gives the stroke that was really
    drawn, `kerf` wide, and not the flat blade that fits it.
    """

    def __init__(self, scene: Scene, *, min_speed: float = 0, curved: bool = False, kerf: float = 0) -> None:
        self._scene, self._raw = scene._raw, _core.Tracker(min_speed, kerf if curved else None)

    def sword(self, base: ArrayLike, tip: ArrayLike, seconds: float) -> list[Strike]:
        """The sword's edge is from `base` to `tip` in this frame, which took this many `seconds`."""
        return _strikes(self._raw.sword(self._scene, [vector(base, "base"), vector(tip, "tip")], seconds))

    def finger(self, camera: Camera, pixel: ArrayLike, seconds: float) -> list[Strike]:
        """The finger is down on a pixel in this frame. A click strikes nothing."""
        return _strikes(self._raw.finger(self._scene, camera._raw, vector(pixel, "pixel", 2), seconds))

    def lift(self) -> list[Strike]:
        """Ends the swing."""
        return _strikes(self._raw.lift(self._scene))
