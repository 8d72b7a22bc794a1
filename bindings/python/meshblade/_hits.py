"""The answers to a batch of rays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import choice, pair, thread_count
from ._cache import cached_property
from ._search import ALL_LAYERS

Faces = Literal["both", "front", "back"]


def batch(
    meshes: Sequence[_core.Placed] | _core.Scene,
    rays: tuple[ArrayLike, ArrayLike],
    max_distance: float = math.inf,
    radius: float = 0,
    faces: str = "both",
    threads: int | None = None,
    layers: int = ALL_LAYERS,
) -> tuple[dict[str, object], tuple[int, ...]]:
    """Rays as the extension takes them, and their shape."""
    if not max_distance >= 0 or not radius >= 0 or (threads is not None and threads < 1):
        raise ValueError("max_distance and radius must not be negative, and threads must be 1 or more")
    origins, directions = pair(*rays, ("origins", "directions"))
    fields: dict[str, object] = {
        "meshes": meshes,
        "layers": layers,
        "origins": origins.reshape(-1),
        "directions": directions.reshape(-1),
        "max_distance": max_distance,
        "radius": radius,
        "faces": choice(faces, ["both", "front", "back"], "faces"),
        "threads": thread_count(threads),
    }
    return fields, origins.shape[:-1]


class Hits:
    """One entry for each ray, in the rays' shape. A miss has an infinite distance, -1 for numbers and NaN for vectors.

    The vectors are worked out when one is first asked for, which casts the rays again.
    """

    distance: NDArray[np.float64]
    """In world units, whatever a direction's length."""
    source_face: NDArray[np.int32]
    """The face's number in the uncut mesh, for a piece too. -1 on a cap."""
    mesh: NDArray[np.int32]
    """The mesh's place in the list, or its number in the scene."""

    def __init__(
        self,
        meshes: Sequence[_core.Placed] | _core.Scene,
        rays: tuple[ArrayLike, ArrayLike],
        max_distance: float,
        radius: float,
        faces: str,
        threads: int | None,
        layers: int = ALL_LAYERS,
    ) -> None:
        self._batch, self._shape = batch(meshes, rays, max_distance, radius, faces, threads, layers)
        self._has_pieces = isinstance(meshes, _core.Scene) or any(mesh.is_piece() for mesh in meshes)
        rows = _core.pick(self._batch).reshape(*self._shape, 2)
        self.distance, numbers = rows.view(np.float64)[..., 0], rows.view(np.int32)
        self.source_face, self.mesh = numbers[..., 2], numbers[..., 3]

    def __repr__(self) -> str:
        return f"<Hits: {np.count_nonzero(self.hit)} of {self.distance.size} rays>"

    @cached_property
    def _rows(self) -> NDArray[np.float64]:
        return _core.shade(self._batch).reshape(*self._shape, 13)

    @cached_property
    def face(self) -> NDArray[np.int32]:
        """Its place in the mesh's `faces`. For a piece this costs more than `source_face` does."""
        return _core.faces(self._batch).reshape(self._shape) if self._has_pieces else self.source_face

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.mesh >= 0

    @property
    def point(self) -> NDArray[np.float64]:
        return self._rows[..., 0:3]

    @property
    def normal(self) -> NDArray[np.float64]:
        """Interpolated; the face's where the mesh has no normals."""
        return self._rows[..., 3:6]

    @property
    def face_normal(self) -> NDArray[np.float64]:
        return self._rows[..., 6:9]

    @property
    def barycentric(self) -> NDArray[np.float64]:
        """The shares of the second and third corners of the face."""
        return self._rows[..., 9:11]

    @property
    def uv(self) -> NDArray[np.float64]:
        return self._rows[..., 11:13]
