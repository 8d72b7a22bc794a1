"""What cuts: shapes, and the tools and cameras that make them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import choice, columns, numbers, pair, rows, vector

if TYPE_CHECKING:
    from ._mesh import Mesh


class Shape:
    """Something to cut with, in the world. The functions here make one, as do a `Tool` and a `Camera`."""

    def __init__(self, raw: _core.Shape) -> None:
        self._raw = raw

    @staticmethod
    def planes(origin: ArrayLike, normal: ArrayLike) -> Shape:
        """One plane, or up to 128 as rows. The front is where the normal points."""
        vectors = [array.reshape(-1, 3).tolist() for array in pair(origin, normal, ("origin", "normal"))]
        return Shape(_core.Shape.planes(list(zip(*vectors, strict=True))))

    @staticmethod
    def blade(corners: ArrayLike) -> Shape:
        """3 or 4 corners of a flat convex polygon, which severs only what it touches."""
        return Shape(_core.Shape.blade(rows(corners, "blade")))

    @staticmethod
    def stroke(bases: ArrayLike, tips: ArrayLike, *, kerf: float = 0) -> Shape:
        """What a blade sweeps, from its two ends at each moment. It cuts just where it passes, `kerf` wide."""
        ends = [array.reshape(-1, 3).tolist() for array in pair(bases, tips, ("bases", "tips"))]
        return Shape(_core.Shape.stroke(list(zip(*ends, strict=True)), kerf))

    @staticmethod
    def seeds(points: ArrayLike) -> Shape:
        """The Voronoi cells of these points."""
        return Shape(_core.Shape.seeds(rows(points, "points")))

    @staticmethod
    def cells(
        count: int,
        *,
        seed: int = 0,
        impact: ArrayLike | None = None,
        radius: float | None = None,
        radial: ArrayLike | None = None,
        grain: ArrayLike | None = None,
        stretch: float = 4,
    ) -> Shape:
        """Up to 10,000 cells, which are drawn for whatever they shatter.

        They are smallest at an `impact`, and what is beyond its `radius` stays in one piece. With `radial`, as for
        glass, cracks run out from there and straight through in that direction. With a `grain`, as for wood, cells are
        `stretch` times as long that way.
        """
        if count < 0 or seed < 0:
            raise ValueError("count and seed must not be negative")
        if (impact is None) != (radius is None) or (radial is not None and impact is None):
            raise TypeError("an impact needs a radius, and radial cracks need both")
        through = None if radial is None else vector(radial, "radial")
        center = None if impact is None else (vector(impact, "impact"), radius, through)
        return Shape(
            _core.Shape.pattern(count, seed, center, None if grain is None else (vector(grain, "grain"), stretch))
        )


class Tool:
    """A solid to carve with: any closed mesh, concave too. Its outside is the front, so `keep="front"` leaves a hole.

    Make it once, and place it for each cut. The ready-made ones are centred, and lie along y.
    """

    def __init__(self, mesh: Mesh) -> None:
        if not hasattr(mesh, "_placed"):
            raise TypeError(f"a {type(mesh).__name__} is not a meshblade.Mesh")
        self._raw = _core.Tool(mesh._placed)

    @staticmethod
    def _ready_made(kind: str, *sizes: float) -> Tool:
        tool = Tool.__new__(Tool)
        tool._raw = _core.Tool.ready_made(kind, [*sizes, 0, 0][:3])
        return tool

    @staticmethod
    def ball(radius: float) -> Tool:
        return Tool._ready_made("ball", radius)

    @staticmethod
    def cuboid(size: ArrayLike) -> Tool:
        return Tool._ready_made("cuboid", *vector(size, "size"))

    @staticmethod
    def cylinder(radius: float, length: float) -> Tool:
        return Tool._ready_made("cylinder", radius, length)

    @staticmethod
    def cone(radius: float, length: float) -> Tool:
        """With its tip at the top."""
        return Tool._ready_made("cone", radius, length)

    @staticmethod
    def capsule(radius: float, length: float) -> Tool:
        """A cylinder of this length, with half a ball on each end."""
        return Tool._ready_made("capsule", radius, length)

    def placed(self, matrix: ArrayLike | None = None) -> Shape:
        """Moved by a 4 by 4 matrix, or else where it stands."""
        return Shape(self._raw.placed(columns(matrix)))

    def at(self, point: ArrayLike) -> Shape:
        """With its origin moved to a point."""
        return Shape(self._raw.placed([*np.eye(3, 4).tolist(), [*vector(point, "point"), 1]]))


class Camera:
    """Turns pixels into rays and strokes. They count from the top left of an image of `size`.

    `fov` is its vertical field of view in degrees. With a `height` in the world, it is orthographic.
    """

    def __init__(
        self,
        eye: ArrayLike,
        target: ArrayLike,
        *,
        size: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45,
        height: float | None = None,
    ) -> None:
        frame = [vector(eye, "eye"), vector(target, "target"), vector(up, "up")]
        self._raw = _core.Camera.look_at(frame, math.radians(fov), height, vector(size, "size", 2))

    @staticmethod
    def from_matrices(
        view: ArrayLike,
        projection: ArrayLike,
        *,
        size: ArrayLike,
        depth: Literal["opengl", "zero_to_one", "reversed"] = "opengl",
    ) -> Camera:
        camera, kind = Camera.__new__(Camera), choice(depth, ["opengl", "zero_to_one", "reversed"], "depth")
        matrices = columns(view, "view"), columns(projection, "projection")
        camera._raw = _core.Camera.from_matrices(*matrices, kind, vector(size, "size", 2))
        return camera

    def rays(self, pixels: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Origins and unit directions, in the pixels' shape, as `pick` takes them."""
        given = numbers(pixels, "pixels", [2])
        if not np.isfinite(given).all():
            raise ValueError("a pixel is not finite")
        padded = np.zeros((*given.shape[:-1], 3))
        padded[..., :2] = given
        both = self._raw.rays(padded.reshape(-1)).reshape(*given.shape[:-1], 2, 3)
        return both[..., 0, :], both[..., 1, :]

    def swipe(self, start: ArrayLike, end: ArrayLike) -> Shape:
        """The flat blade between two pixels, which severs what it touches."""
        return Shape(self._raw.swipe([vector(start, "start", 2), vector(end, "end", 2)]))

    def stroke(self, pixels: ArrayLike, *, kerf: float = 0) -> Shape:
        """A path that cuts just where it passes. `kerf` is its width in the world."""
        return Shape(self._raw.stroke(rows(pixels, "pixels", 2), kerf))


def shape_of(first: Shape | ArrayLike | None, normal: ArrayLike | None, blade: ArrayLike | None) -> Shape:
    """From the arguments of a `cut`."""
    if isinstance(first, Shape):
        if normal is None and blade is None:
            return first
    elif isinstance(first, Tool):
        raise TypeError("a Tool must be placed: use its at() or placed()")
    elif first is not None and normal is not None and blade is None:
        return Shape.planes(first, normal)
    elif first is None and normal is None and blade is not None:
        return Shape.blade(blade)
    raise TypeError("give an origin and a normal, or else a blade or a Shape")
