"""Many meshes under one tree, which is built once for many calls."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._hits import Faces, Hits, batch
from ._mesh import Mesh, Pieces, as_list
from ._options import settings
from ._search import ALL_LAYERS, Searchable
from ._shapes import Camera, Shape, shape_of


@dataclass(frozen=True)
class Limits:
    """What stops fragments from multiplying."""

    max_times_cut: int | None = None
    """What has been cut this often, or has more vertices than the next, is not cut."""
    max_vertices: int | None = None
    min_volume: float = 0
    """A piece with less is dropped."""
    max_pieces: int | None = None
    """The budget for pieces, as is the next. Those with the least volume times importance are retired."""
    max_triangles: int | None = None
    visible_from: Camera | None = None
    """What it cannot see is not cut, and is retired first."""


@dataclass
class Changes:
    """What a cut did to a scene, by objects' numbers. A reason is the name of a limit."""

    cuts: dict[int, Pieces] = field(default_factory=dict)
    """The objects that were cut, and have left."""
    added: dict[int, Mesh] = field(default_factory=dict)
    """Those of their pieces that are in the scene."""
    retired: dict[int, str] = field(default_factory=dict)
    """Older pieces that the budget removed."""
    skipped: dict[int, str] = field(default_factory=dict)
    """Objects that a limit left whole."""
    dropped: list[tuple[int, str]] = field(default_factory=list)
    """For each new piece that did not enter the scene, its parent."""


class Search(Searchable):
    """The objects of a scene that are on some layers. It follows the scene as that changes."""

    def __init__(self, raw: _core.Scene, layers: int) -> None:
        self._raw, self._layers = raw, _mask(layers)

    def _search(self) -> _core.Search:
        return self._raw.search(self._layers)

    def pick(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: float = math.inf,
        radius: float = 0,
        faces: Faces = "both",
        threads: int | None = None,
    ) -> Hits:
        """As `meshblade.pick`. `hits.mesh` has objects' numbers."""
        return Hits(self._raw.snapshot(), (origins, directions), max_distance, radius, faces, threads, self._layers)

    def hits_any(
        self, origins: ArrayLike, directions: ArrayLike, *, max_distance: float = math.inf, threads: int | None = None
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything."""
        rays, shape = batch(self._raw, (origins, directions), max_distance, threads=threads, layers=self._layers)
        return _core.hits_any(rays).reshape(shape)


def _mask(layers: int) -> int:
    if not 0 <= layers <= ALL_LAYERS:
        raise ValueError(f"layers has a bit for each of 32 layers, and cannot be {layers}")
    return layers


def _listed(numbers: int | Iterable[int]) -> list[int]:
    if isinstance(numbers, np.ndarray):
        return list(numbers.reshape(-1))
    return list(numbers) if isinstance(numbers, Iterable) else [numbers]


class Scene(Search, Mapping[int, Mesh]):
    """Meshes by their numbers, which count from 0 and are never used again. One thread at a time may change it."""

    def __init__(self, meshes: Mesh | Iterable[Mesh] = (), *, limits: Limits | None = None) -> None:
        super().__init__(_core.Scene(), ALL_LAYERS)
        self._meshes: dict[int, Mesh] = {}
        if limits is not None:
            self.set_limits(limits)
        for mesh in as_list(meshes):
            self.insert(mesh)

    def __repr__(self) -> str:
        return f"<Scene: {len(self)} meshes>"

    def __len__(self) -> int:
        return len(self._meshes)

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._meshes))

    def __getitem__(self, number: int) -> Mesh:
        return self._meshes[self._known(number)]

    def __setitem__(self, number: int, mesh: Mesh) -> None:
        """Moves, poses or replaces an object: `scene[n] = scene[n].transformed(matrix)`."""
        number = self._known(number)
        self._raw.replace(number, as_list([mesh])[0]._placed)
        self._meshes[number] = mesh

    def __delitem__(self, number: int) -> None:
        self._raw.remove(number := self._known(number))
        del self._meshes[number]

    def __contains__(self, number: object) -> bool:
        return isinstance(number, SupportsIndex) and operator.index(number) in self._meshes

    def __copy__(self) -> Scene:
        scene = Scene()
        scene._raw, scene._meshes = self._raw.snapshot(), dict(self._meshes)
        return scene

    def __deepcopy__(self, memo: object) -> Scene:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        from ._saving import pickled

        return pickled(self)

    def _known(self, number: int) -> int:
        if number not in self:
            raise KeyError(f"there is no object {number}: it may have been removed or cut")
        return operator.index(number)

    def insert(self, mesh: Mesh, *, layers: int = 1, importance: float = 1) -> int:
        """Returns its number. Its pieces inherit its layers, a bit for each, and its importance to the budget."""
        if not importance >= 0:
            raise ValueError("importance must be 0 or more")
        number = self._raw.insert(as_list([mesh])[0]._placed, _mask(layers), importance)
        self._meshes[number] = mesh
        return number

    def set_limits(self, limits: Limits) -> None:
        """Replaces them all, from the next cut on."""
        counts = limits.max_times_cut, limits.max_vertices, limits.min_volume, limits.max_pieces, limits.max_triangles
        if not all(count is None or 0 <= count < 2**32 for count in counts):
            raise ValueError("a limit must be 0 or more, and below 2**32")
        self._raw.set_limits(counts, limits.visible_from._raw if limits.visible_from else None)

    def search(self, layers: int) -> Search:
        """For picks and other questions about only the objects on these layers."""
        return Search(self._raw, layers)

    def cut(
        self,
        origin: Shape | ArrayLike | None = None,
        normal: ArrayLike | None = None,
        *,
        blade: ArrayLike | None = None,
        only: int | Iterable[int] | None = None,
        layers: int = ALL_LAYERS,
        **options: Any,
    ) -> Changes:
        """Replaces each object that the shape cuts with its pieces, and applies the limits. Options are as for a mesh."""
        listed = None if only is None else [self._known(n) for n in _listed(only)]
        changes, chosen = Changes(), settings(**options)
        shape, reached = self._raw.aim(shape_of(origin, normal, blade)._raw, _mask(layers), listed)
        for number in reached:
            # The budget may have retired it for the pieces of an earlier one.
            if number in self._meshes:
                self._cut_one(number, shape, chosen, changes)
        return changes

    def _cut_one(self, number: int, shape: _core.Shape, chosen: object, changes: Changes) -> None:
        succession, (skipped, dropped, retired) = self._raw.cut(number, shape, chosen)
        if skipped is not None:
            changes.skipped[number] = skipped
        changes.dropped += [(number, reason) for reason in dropped]
        for gone, reason in retired:
            del self._meshes[gone]
            if changes.added.pop(gone, None) is None:
                changes.retired[gone] = reason
        if succession is not None:
            numbered, findings = succession
            pieces = changes.cuts[number] = self._meshes.pop(number)._pieces(
                [made for _, made in numbered], True, findings
            )
            added = {heir: piece for (heir, _), piece in zip(numbered, pieces, strict=True)}
            self._meshes.update(added)
            changes.added.update(added)
