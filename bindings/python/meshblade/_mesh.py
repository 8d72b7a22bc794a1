"""Meshes, and what cutting them gives."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _trimesh
from ._arrays import columns, flat_floats, flat_indices, numbers, pair
from ._cache import cached_property
from ._hits import Faces, Hits, batch
from ._materials import Color, Material, as_material
from ._options import WHOLE_TEXTURE, Bridge, Cap, Side, settings
from ._results import Bond, Outline, Points
from ._search import ALL_LAYERS, Searchable
from ._shapes import Shape, shape_of

Floats = NDArray[np.float32]


class Pieces(list["Mesh"]):
    """A list of meshes, front ones first. For a miss it holds the mesh itself, unless planes do not keep it."""

    is_cut: bool
    outlines: list[Outline]
    forced_ears: int
    """Cap triangles that fold, since their outline crosses itself."""
    bonds: Sequence[Bond] = ()
    """After a shatter, the pairs of pieces that share faces."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pieces share much, which is then stored once."""
        from ._saving import pickled

        if not all(isinstance(piece, Mesh) for piece in self):
            return Pieces, (list(self),), vars(self)
        return *pickled(self), vars(self)

    def __copy__(self) -> Pieces:
        pieces = Pieces(self)
        vars(pieces).update(vars(self))
        return pieces

    def __deepcopy__(self, memo: dict[int, Any]) -> Pieces:
        pieces = Pieces(copy.deepcopy(piece, memo) for piece in self)
        vars(pieces).update(copy.deepcopy(vars(self), memo))
        return pieces


class _Arrays(NamedTuple):
    channels: dict[str, Floats]
    faces: NDArray[np.uint32]


class Mesh(Searchable):
    """Triangles that are ready to be picked and cut. It never changes, and threads may share it.

    Arrays may have any real dtype, order and stride, and are stored as float32; wider vertices that are far from the
    origin, as on a map, are stored about a point near them. With no faces, every three vertices are one. UVs count
    from the bottom left. Colours are RGB or RGBA, from 0 to 1, or from 0 to 255 as uint8.
    `attributes` holds any other values, up to 16 for each vertex, which cuts interpolate. `mend_seams` also welds the
    vertices of an open mesh that differ only by rounding.
    """

    name: str
    sides: tuple[Side, ...] = ()
    """For a piece, its side of each plane of its last cut."""
    push: Sequence[float] = (0, 0, 0)
    """For a piece, the unit direction away from that cut."""
    cell: int | None = None
    """For a shard, the place of its seed."""
    _material: object = None
    _has_face_colors = False

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        mend_seams: bool = False,
        name: str = "mesh",
    ) -> None:
        channels = {"vertices": numbers(vertices, "vertices", [3])}
        if (origin := _far_origin(channels["vertices"])) is not None:
            channels["vertices"] = channels["vertices"] - origin
        for key, values, widths in [("normals", normals, [3]), ("uvs", uvs, [2]), ("colors", colors, [3, 4])]:
            if values is not None:
                array = numbers(values, key, widths)
                channels[key] = array / 255 if key == "colors" and array.dtype == np.uint8 else array
        self._custom = {key: np.shape(values)[1:] for key, values in (attributes or {}).items()}
        for place, (key, values) in enumerate((attributes or {}).items()):
            channels[str(place)] = numbers(
                values if self._custom[key] else np.expand_dims(values, -1), key, range(1, 17)
            )
        flat = [(key, array.shape[-1], flat_floats(array)) for key, array in channels.items()]
        self._placed, self.name = (
            _core.Placed(flat, None if faces is None else flat_indices(faces), bool(mend_seams)),
            name,
        )
        if origin is not None:
            self._placed = self._placed.moved([*np.eye(3, 4).tolist(), [*origin, 1]])

    @staticmethod
    def _wrap(placed: _core.Placed, name: str, like: Mesh | None = None) -> Mesh:
        mesh = Mesh.__new__(Mesh)
        mesh._placed, mesh.name = placed, name
        mesh._custom, mesh._material = (like._custom, like._material) if like else ({}, None)
        mesh._has_face_colors = like is not None and like._has_face_colors
        return mesh

    def __repr__(self) -> str:
        return f"<Mesh {self.name!r}: {self._placed.face_count()} faces, {'closed' if self.is_closed else 'open'}>"

    def __copy__(self) -> Mesh:
        mesh = Mesh.__new__(Mesh)
        vars(mesh).update(vars(self))
        return mesh

    def __deepcopy__(self, memo: object) -> Mesh:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from ._saving import pickled

        return pickled(self)

    @cached_property
    def _alone(self) -> _core.Search:
        scene = _core.Scene()
        scene.insert(self._placed, 1, 1)
        return scene.search(ALL_LAYERS)

    def _search(self) -> _core.Search:
        return self._alone

    def _in_world(self, flat_points: Floats) -> Points:
        """The core gives the points of a far mesh about an origin of its own."""
        points, origin = flat_points.reshape(-1, 3), self._placed.far_origin()
        return points if origin is None else points + np.array(origin)

    @cached_property
    def _arrays(self) -> _Arrays:
        names = ["vertices", "normals", "uvs", "colors", *map(str, range(len(self._custom)))]
        values, faces = self._placed.arrays(names)
        given = {name: array for name, array in zip(names, values, strict=True) if array is not None}
        given["vertices"] = self._in_world(given["vertices"]).reshape(-1)
        for array in [*given.values(), faces]:
            array.flags.writeable = False
        count = len(given["vertices"]) // 3
        return _Arrays({name: array.reshape(count, -1) for name, array in given.items()}, faces.reshape(-1, 3))

    @property
    def vertices(self) -> Points:
        """Those that its faces use, in their order. A cap has vertices of its own."""
        return self._arrays.channels["vertices"]

    @property
    def faces(self) -> NDArray[np.uint32]:
        """Those of an uncut mesh are in the order that they were given in."""
        return self._arrays.faces

    @property
    def normals(self) -> Floats | None:
        return self._arrays.channels.get("normals")

    @property
    def uvs(self) -> Floats | None:
        return self._arrays.channels.get("uvs")

    @property
    def colors(self) -> Floats | None:
        return self._arrays.channels.get("colors")

    @property
    def attributes(self) -> dict[str, Floats]:
        """They are zero on caps."""
        return {
            key: self._arrays.channels[str(at)].reshape(-1, *shape)
            for at, (key, shape) in enumerate(self._custom.items())
        }

    @property
    def is_cap(self) -> NDArray[np.bool_]:
        """For each face, whether a cut made it to close the piece."""
        return self.source_faces < 0

    @cached_property
    def source_faces(self) -> NDArray[np.int32]:
        """For each face, the face of the uncut mesh that it is part of. -1 on a cap."""
        return self._placed.source_faces()

    @property
    def bounds(self) -> Points:
        """The least and the greatest corner."""
        return np.stack([self.vertices.min(0), self.vertices.max(0)])

    @property
    def is_closed(self) -> bool:
        """Whether it has no opening, with equal positions taken as one. Cutting such a mesh gives closed pieces."""
        return self._placed.is_closed()

    @property
    def area(self) -> float:
        return self._placed.area()

    @property
    def volume(self) -> float:
        """Negative for a mesh that is inside out, and an estimate for an open one."""
        return self._placed.mass()[0]

    @property
    def center_of_mass(self) -> NDArray[np.float64]:
        return np.array(self._placed.mass()[1])

    @property
    def inertia(self) -> NDArray[np.float64]:
        """The tensor about the centre of mass, at density 1."""
        return np.array(self._placed.mass()[2])

    def hull(self, limit: int = 129) -> Mesh:
        """Its convex hull with at most `limit` vertices, from 4 to 4,096. If that binds, it lies a little inside."""
        return Mesh._wrap(self._placed.hull(max(limit, 0)), self.name)

    def colliders(self, limit: int = 16) -> list[Mesh]:
        """At most `limit` convex hulls, of at most 64 vertices each, that together cover it. A convex mesh gets one."""
        return [Mesh._wrap(placed, self.name) for placed in self._placed.colliders(max(limit, 0))]

    def transformed(self, matrix: ArrayLike) -> Mesh:
        """The same mesh, placed by a 4 by 4 matrix with the translation in its last column. It copies nothing."""
        return Mesh._wrap(self._placed.moved(columns(numbers(matrix, "matrix", [4]))), self.name, self)

    @property
    def clips(self) -> list[str]:
        """The names of its file's animations."""
        return _core.clips(self._placed)

    def posed(self, clip: str | int, time: float) -> Mesh:
        """A loaded mesh or its piece, as a clip of its file has it after this many seconds."""
        return Mesh._wrap(_core.posed(self._placed, clip, time), self.name, self)

    @property
    def materials(self) -> list[str]:
        """The names of those that its surface is drawn with."""
        paints, count = _trimesh.painted([self])[0].paints()[0], self._placed.cap_submesh()
        return list(dict.fromkeys(paint.name() for submesh, paint in paints.items() if submesh < count))

    @property
    def parts(self) -> list[str]:
        """For a model, the names of what it was made of."""
        return list(dict.fromkeys(self._placed.paints()[1]))

    def with_insides(self, insides: Mapping[str, Material | Color]) -> Mesh:
        """The same uncut mesh, in which the caps of some `materials` or `parts` have a colour of their own."""
        if unknown := [name for name in insides if name not in self.materials + self.parts]:
            raise ValueError(f"{unknown[0]!r} is none of its materials {self.materials} or parts {self.parts}")
        (paints, parts), chosen = _trimesh.painted([self])[0].paints(), {}
        for submesh in range(self._placed.cap_submesh()):
            names = ([paints[submesh].name()] if submesh in paints else []) + parts[submesh : submesh + 1]
            if found := [insides[name] for name in names if name in insides]:
                chosen[submesh] = as_material(found[0])._paint
        return Mesh._wrap(self._placed.with_insides(chosen), self.name, self)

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
        """As `meshblade.pick`, for this mesh alone."""
        return Hits([self._placed], (origins, directions), max_distance, radius, faces, threads)

    def hits_any(
        self, origins: ArrayLike, directions: ArrayLike, *, max_distance: float = math.inf, threads: int | None = None
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything, for shadows and lines of sight. It is quicker than `pick`."""
        rays, shape = batch([self._placed], (origins, directions), max_distance, threads=threads)
        return _core.hits_any(rays).reshape(shape)

    def cut(
        self,
        origin: Shape | ArrayLike | None = None,
        normal: ArrayLike | None = None,
        *,
        blade: ArrayLike | None = None,
        islands: bool = False,
        keep: Side | None = None,
        cap: Cap = True,
        cap_uv: float | Sequence[float] = WHOLE_TEXTURE,
        cap_depth: float | None = None,
        weld: float = 0,
        bridge: Bridge = "short",
        contact: float = 0,
        through_only: bool = False,
    ) -> Pieces:
        """Cuts it with a plane, with up to 128 as rows, or with any `Shape`. The front is where the normal points.

        `blade` takes the place of a plane: 3 or 4 corners of a flat convex polygon, which severs only what it touches,
        or with `through_only` what it passes right through. `islands` makes each part that would fall apart a piece of
        its own; a blade always does. Shells that are within `contact` of each other stay together.

        `cap` is False, or a colour or a `Material`. `cap_uv` is a count of repeats for each unit, or the rectangle that
        each cap is fitted into. With `cap_depth`, a cap's u is its depth below the surface, as a share of that.

        `weld` merges what would be left closer together than that. `bridge` says which gaps in an open mesh's outline
        are closed, or up to what length.
        """
        options = settings(
            islands=islands,
            keep=keep,
            cap=cap,
            cap_uv=cap_uv,
            cap_depth=cap_depth,
            weld=weld,
            bridge=bridge,
            contact=contact,
            through_only=through_only,
        )
        return self._pieces(*_core.cut(self._placed, shape_of(origin, normal, blade)._raw, options, False))

    def section(self, origin: ArrayLike, normal: ArrayLike, *, bridge: Bridge = "short") -> list[Outline]:
        """Where any number of planes meet the surface. It builds no pieces."""
        planes = zip(*(vectors.reshape(-1, 3) for vectors in pair(origin, normal, ("origin", "normal"))), strict=True)
        found = [_core.cut(self._placed, Shape.planes(*plane)._raw, settings(bridge=bridge), True) for plane in planes]
        return [replace(outline, plane=at) for at, cut in enumerate(found) for outline in self._pieces(*cut).outlines]

    def _pieces(self, found: Sequence[_core._Piece], is_cut: bool, findings: _core._Findings) -> Pieces:
        pieces, (outlines, forced_ears, bonds) = Pieces(), findings
        for placed, fronts, cell, push in found:
            piece = Mesh._wrap(placed, self.name, self)
            piece.sides = tuple("front" if is_front else "back" for is_front in fronts)
            piece.cell, piece.push = cell, tuple(push)
            pieces.append(piece)
        pieces.outlines = [
            Outline(self._in_world(points), kind, plane, bridged) for points, kind, plane, bridged in outlines
        ]
        pieces.is_cut, pieces.forced_ears, pieces.bonds = is_cut, forced_ears, [Bond(*bond) for bond in bonds]
        return pieces

    @staticmethod
    def from_trimesh(source: Any) -> Mesh:
        """From a `trimesh.Trimesh`, with its UVs and material, or its colours for each vertex or face."""
        vertices, faces, uvs, colors = _trimesh.arrays_of(source)
        mesh = Mesh(vertices, faces, uvs=uvs, colors=colors, name=source.metadata.get("name", "mesh"))
        mesh._material, mesh._has_face_colors = getattr(source.visual, "material", None), source.visual.kind == "face"
        return mesh

    def to_trimesh(self) -> Any:
        """A `trimesh.Trimesh`, with UVs or else colours. Unless those need them apart, equal vertices are merged."""
        return _trimesh.converted(self)


def _far_origin(vertices: NDArray[Any]) -> NDArray[np.float64] | None:
    """A point near vertices that would lose their digits as float32. Those that are out of range are refused later."""
    if vertices.size == 0 or np.can_cast(vertices.dtype, np.float32):
        return None
    least, greatest = ([float(end(vertices[..., axis])) for axis in range(3)] for end in (np.min, np.max))
    origin = _core.far_origin(least, greatest) if all(abs(x) <= 1e15 for x in least + greatest) else None
    return None if origin is None else np.array(origin)


def _rebuild(vertices: Points, faces: NDArray[np.uint32], named: dict[str, Any]) -> Mesh:
    """Pickles of version 1 name this function."""
    return Mesh(vertices, faces, **named)


def as_list(meshes: Mesh | Iterable[Mesh]) -> list[Mesh]:
    meshes = meshes.values() if isinstance(meshes, Mapping) else meshes
    found = list(meshes) if isinstance(meshes, Iterable) else [meshes]
    for mesh in found:
        if not isinstance(mesh, Mesh):
            raise TypeError(f"a {type(mesh).__name__} is not a meshblade.Mesh")
    return found


def build_model(meshes: Iterable[Mesh], *, name: str = "model") -> Mesh:
    """Many parts as one model, rigid in their poses. What floats stays with its piece, and caps take their shells' colours."""
    parts = as_list(meshes)
    if not parts:
        raise ValueError("a model needs at least one mesh")
    model = Mesh._wrap(_core.join(list(zip(_trimesh.painted(parts), [part.name for part in parts], strict=True))), name)
    owners = [part._custom for part in parts if part._custom]
    if any(list(custom.items()) != list(owners[0].items()) for custom in owners):
        raise ValueError("the meshes of a model must have the same attributes, or none")
    model._custom, model._has_face_colors = owners[0] if owners else {}, all(part._has_face_colors for part in parts)
    if all(part._material is parts[0]._material for part in parts):
        model._material = parts[0]._material
    return model


def pick(
    meshes: Mesh | Iterable[Mesh],
    origins: ArrayLike,
    directions: ArrayLike,
    *,
    max_distance: float = math.inf,
    radius: float = 0,
    faces: Faces = "both",
    threads: int | None = None,
) -> Hits:
    """The nearest hit of each ray. Origins and directions are broadcast together, and `radius` makes rays thick.

    It releases the GIL, and uses every core unless `threads` says otherwise. Results do not depend on that.
    """
    return Hits([mesh._placed for mesh in as_list(meshes)], (origins, directions), max_distance, radius, faces, threads)
