"""Meshes, and what cutting them gives."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import choice, flat_floats, flat_indices, numbers, pair, split_by_color
from ._cache import cached_property
from ._hits import Hits

Side = Literal["front", "back"]
Faces = Literal["both", "front", "back"]
Bridge = Literal["short", "never", "always"] | float
Floats = NDArray[np.float32]
Points = NDArray[Any]
"""float32; or float64, for a mesh that stands too far from the origin for that."""


@dataclass(frozen=True, eq=False)
class Outline:
    """One curve where a plane meets the surface. A hole follows its outer outline."""

    points: Points
    """In order, with the first not repeated."""
    kind: Literal["outer", "hole", "open"]
    plane: int
    bridged: bool
    """Whether it was closed across a gap in an open mesh."""


class Pieces(list["Mesh"]):
    """A list of meshes, front ones first. For a miss it holds the mesh itself, unless planes do not keep it."""

    is_cut: bool
    outlines: list[Outline]
    forced_ears: int
    """Cap triangles that fold, since their outline crosses itself."""


class _Arrays(NamedTuple):
    channels: dict[str, Floats]
    faces: NDArray[np.uint32]


class Mesh:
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

    def __deepcopy__(self, memo: object) -> Mesh:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled mesh is its arrays: a piece comes back as an uncut mesh, without its file's materials."""
        named = {"normals": self.normals, "uvs": self.uvs, "colors": self.colors, "attributes": self.attributes}
        state = {"name": self.name, "sides": self.sides, "_material": self._material}
        if self._has_face_colors:
            state["_has_face_colors"] = True
        return _rebuild, (self.vertices, self.faces, named), state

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

    def transformed(self, matrix: ArrayLike) -> Mesh:
        """The same mesh, placed by a 4 by 4 matrix with the translation in its last column. It copies nothing."""
        rows = numbers(matrix, "matrix", [4])
        if rows.shape != (4, 4):
            raise ValueError(f"matrix must be 4 by 4, and its shape is {rows.shape}")
        return Mesh._wrap(self._placed.moved(rows.T.tolist()), self.name, self)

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

    def cut(
        self,
        origin: ArrayLike | None = None,
        normal: ArrayLike | None = None,
        *,
        blade: ArrayLike | None = None,
        islands: bool = False,
        keep: Side | None = None,
        cap: bool = True,
        cap_uv: float | Sequence[float] = (0, 0, 1, 1),
        weld: float = 0,
        bridge: Bridge = "short",
    ) -> Pieces:
        """Cuts it with a plane, or with up to 128 as rows. The front is where the normal points.

        `blade` takes the place of a plane: 3 or 4 corners of a flat convex polygon, which severs only what it touches.
        `islands` makes each part that would fall apart a piece of its own; a blade always does. `cap_uv` is a count of
        repeats for each unit, or the rectangle that each cap is fitted into. `weld` merges what would be left closer
        together than that. `bridge` says which gaps in an open mesh's outline are closed, or up to what length.
        """
        uv = np.atleast_1d(np.asarray(cap_uv, float))
        settings = {
            "islands": bool(islands),
            "cap": bool(cap),
            "cap_uv": numbers(uv, "cap_uv", [1, 4]).tolist(),
            "weld": weld,
        }
        settings["keep_front"] = [None, True, False][choice(keep, [None, "front", "back"], "keep")]
        return self._cut((origin, normal, blade), bridge, settings)

    def section(self, origin: ArrayLike, normal: ArrayLike, *, bridge: Bridge = "short") -> list[Outline]:
        """Where any number of planes meet the surface. It builds no pieces."""
        planes = zip(*(vectors.reshape(-1, 3) for vectors in pair(origin, normal, ("origin", "normal"))), strict=True)
        found = [self._cut((point, way, None), bridge, {"only_section": True}).outlines for point, way in planes]
        return [replace(outline, plane=at) for at, outlines in enumerate(found) for outline in outlines]

    def _cut(
        self,
        shape: tuple[ArrayLike | None, ArrayLike | None, ArrayLike | None],
        bridge: Bridge,
        settings: Mapping[str, object],
    ) -> Pieces:
        origin, normal, blade = shape
        if origin is not None and normal is not None and blade is None:
            rows = [vectors.reshape(-1, 3).tolist() for vectors in pair(origin, normal, ("origin", "normal"))]
            planes, corners = list(zip(*rows, strict=True)), []
        elif origin is None and normal is None and blade is not None:
            planes, corners = [], numbers(blade, "blade", [3]).reshape(-1, 3).tolist()
        else:
            raise TypeError("give an origin and a normal, or else a blade")
        gap = (
            [None, 0, math.inf][choice(bridge, ["short", "never", "always"], "bridge")]
            if isinstance(bridge, str)
            else bridge
        )
        defaults = {"islands": False, "cap": True, "cap_uv": [], "keep_front": None, "weld": 0, "only_section": False}
        found, outlines, is_cut, forced_ears = _core.cut(
            self._placed, planes, corners, {**defaults, **settings, "bridge": gap}
        )
        pieces = Pieces(Mesh._wrap(placed, self.name, self) for placed, _ in found)
        for piece, (_, fronts) in zip(pieces, found, strict=True):
            piece.sides = tuple("front" if is_front else "back" for is_front in fronts)
        pieces.outlines = [
            Outline(self._in_world(points), kind, plane, bridged) for points, kind, plane, bridged in outlines
        ]
        pieces.is_cut, pieces.forced_ears = is_cut, forced_ears
        return pieces

    @staticmethod
    def from_trimesh(source: Any) -> Mesh:
        """From a `trimesh.Trimesh`, with its UVs and material, or its colours for each vertex or face."""
        if not hasattr(source, "faces"):
            raise TypeError(f"a {type(source).__name__} is not a Trimesh; for a Scene, use its to_mesh()")
        vertices, faces, visual = source.vertices, source.faces, source.visual
        colors = visual.vertex_colors if visual.kind == "vertex" else None
        if visual.kind == "face":
            vertices, faces, colors = split_by_color(vertices, faces, visual.face_colors)
        name = source.metadata.get("name", "mesh")
        mesh = Mesh(vertices, faces, uvs=getattr(visual, "uv", None), colors=colors, name=name)
        mesh._material, mesh._has_face_colors = getattr(visual, "material", None), visual.kind == "face"
        return mesh

    def to_trimesh(self) -> Any:
        """A `trimesh.Trimesh`, with UVs or else colours. Unless those need them apart, equal vertices are merged."""
        import trimesh

        visual: Any = None
        merges = True
        if self.uvs is not None:
            visual, merges = trimesh.visual.TextureVisuals(uv=self.uvs.astype(float), material=self._material), False
        elif self.colors is not None:
            colors = np.rint(self.colors.clip(0, 1) * 255).astype(np.uint8)
            if self._has_face_colors:
                visual = trimesh.visual.ColorVisuals(face_colors=colors[self.faces[:, 0]])
            else:
                visual, merges = trimesh.visual.ColorVisuals(vertex_colors=colors), False
        return trimesh.Trimesh(self.vertices, self.faces, visual=visual, process=merges, metadata={"name": self.name})


def _far_origin(vertices: NDArray[Any]) -> NDArray[np.float64] | None:
    """A point near vertices that would lose their digits as float32. Those that are out of range are refused later."""
    if vertices.size == 0 or np.can_cast(vertices.dtype, np.float32):
        return None
    least, greatest = ([float(end(vertices[..., axis])) for axis in range(3)] for end in (np.min, np.max))
    origin = _core.far_origin(least, greatest) if all(abs(x) <= 1e15 for x in least + greatest) else None
    return None if origin is None else np.array(origin)


def _rebuild(vertices: Points, faces: NDArray[np.uint32], named: dict[str, Any]) -> Mesh:
    return Mesh(vertices, faces, **named)


def as_list(meshes: Mesh | Iterable[Mesh]) -> list[Mesh]:
    found = list(meshes) if isinstance(meshes, Iterable) else [meshes]
    for mesh in found:
        if not isinstance(mesh, Mesh):
            raise TypeError(f"a {type(mesh).__name__} is not a meshblade.Mesh")
    return found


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
