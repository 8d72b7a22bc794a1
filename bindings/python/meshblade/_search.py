"""Questions about meshes that are not rays. A mesh and a scene both answer them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import columns, flat_vectors, pair, rows, thread_count, vector
from ._shapes import Camera

if TYPE_CHECKING:
    from ._mesh import Mesh

ALL_LAYERS = 2**32 - 1


class SceneHits:
    """Points of the surface. A miss has an infinite distance, -1 for numbers and NaN for vectors."""

    def __init__(self, flat: NDArray[np.float64], shape: tuple[int, ...] | None = None) -> None:
        table = flat.reshape(*((flat.size // 14,) if shape is None else shape), 14)
        self.distance: NDArray[np.float64] = table[..., 0]
        self.mesh: NDArray[np.int32] = table[..., 1].astype(np.int32)
        """The object's number in its scene."""
        self.source_face: NDArray[np.int32] = table[..., 2].astype(np.int32)
        """The face's number in the uncut mesh. -1 on a cap."""
        self.point: NDArray[np.float64] = table[..., 3:6]
        self.normal: NDArray[np.float64] = table[..., 6:9]
        self.face_normal: NDArray[np.float64] = table[..., 9:12]
        self.uv: NDArray[np.float64] = table[..., 12:14]

    def __repr__(self) -> str:
        return f"<SceneHits: {np.count_nonzero(self.hit)} of {self.distance.size}>"

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.mesh >= 0


class Volume:
    """A region of the world, for `overlapping`."""

    def __init__(self, raw: _core.Volume) -> None:
        self._raw = raw

    @staticmethod
    def ball(center: ArrayLike, radius: float) -> Volume:
        return Volume(_core.Volume.capsule([vector(center, "center")] * 2, radius))

    @staticmethod
    def capsule(start: ArrayLike, end: ArrayLike, radius: float) -> Volume:
        return Volume(_core.Volume.capsule([vector(start, "start"), vector(end, "end")], radius))

    @staticmethod
    def cuboid(least: ArrayLike, greatest: ArrayLike, *, matrix: ArrayLike | None = None) -> Volume:
        """The box between two corners, which a matrix may then place."""
        return Volume(_core.Volume.cuboid([vector(least, "least"), vector(greatest, "greatest")], columns(matrix)))


class Searchable:
    """Calls that take many points release the GIL, and use every core unless `threads` says otherwise."""

    def _search(self) -> _core.Search:
        raise NotImplementedError

    def nearest(self, points: ArrayLike, *, max_distance: float = math.inf, threads: int | None = None) -> SceneHits:
        """For each point, the nearest one of the surface."""
        flat, shape = flat_vectors(points, "points")
        return SceneHits(self._search().nearest(flat, max_distance, thread_count(threads)), shape)

    def is_inside(self, points: ArrayLike, *, threads: int | None = None) -> NDArray[np.bool_]:
        """By winding number, so open and overlapping art has an answer."""
        flat, shape = flat_vectors(points, "points")
        return self._search().is_inside(flat, thread_count(threads)).reshape(shape)

    def signed_distance(self, points: ArrayLike, *, threads: int | None = None) -> NDArray[np.float64]:
        """Negative inside."""
        flat, shape = flat_vectors(points, "points")
        return self._search().signed_distance(flat, thread_count(threads)).reshape(shape)

    def sweep(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        radius: float,
        *,
        axis: ArrayLike = (0, 0, 0),
        max_distance: float = math.inf,
        threads: int | None = None,
    ) -> SceneHits:
        """Where a ball first touches on each line, with the normal to slide by.

        With an `axis` it is a capsule, whose other end is that far from the origin.
        """
        lines = pair(origins, directions, ("origins", "directions"))
        body, flat = (radius, vector(axis, "axis")), [array.reshape(-1) for array in lines]
        return SceneHits(self._search().sweep(flat, body, max_distance, thread_count(threads)), lines[0].shape[:-1])

    def overlapping(self, volume: Volume) -> SceneHits:
        """A point of each face that overlaps a volume."""
        if not isinstance(volume, Volume):
            raise TypeError(f"a {type(volume).__name__} is not a meshblade.Volume")
        return SceneHits(self._search().overlapping(volume._raw))

    def select(self, camera: Camera, pixels: ArrayLike, *, visible_only: bool = False) -> SceneHits:
        """A point of each face that is drawn within a loop of pixels, or within the box between two."""
        return SceneHits(self._search().select(camera._raw, rows(pixels, "pixels", 2), bool(visible_only)))

    def objects_touching(self, other: Mesh) -> list[int]:
        """The numbers of the objects whose surfaces cross or touch a mesh's. A mesh alone is number 0."""
        if not hasattr(other, "_placed"):
            raise TypeError(f"a {type(other).__name__} is not a meshblade.Mesh")
        return self._search().objects_touching(other._placed)

    def decals(
        self,
        center: ArrayLike,
        direction: ArrayLike,
        size: ArrayLike,
        *,
        up: ArrayLike = (0, 1, 0),
        widest_angle: float | None = None,
    ) -> dict[int, Mesh]:
        """By each object's number, its faces under a box that throws a picture along `direction`, with the picture's UVs.

        `size` is a width, a height and a depth. Faces that turn away by over `widest_angle` degrees get nothing.
        """
        from ._mesh import Mesh

        frame = [vector(center, "center"), vector(direction, "direction"), vector(up, "up"), vector(size, "size")]
        found = self._search().decals(frame, None if widest_angle is None else math.radians(widest_angle))
        return {number: Mesh._wrap(placed, "decal") for number, placed in found}
