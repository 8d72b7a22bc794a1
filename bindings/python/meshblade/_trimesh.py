"""To and from trimesh."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import split_by_color
from ._materials import paint_of_trimesh

if TYPE_CHECKING:
    from ._mesh import Mesh


def arrays_of(source: Any) -> tuple[Any, Any, Any, Any]:
    """Vertices, faces, UVs and colours."""
    if not hasattr(source, "faces"):
        raise TypeError(f"a {type(source).__name__} is not a Trimesh; for a Scene, use its to_mesh()")
    vertices, faces, visual = source.vertices, source.faces, source.visual
    colors = visual.vertex_colors if visual.kind == "vertex" else None
    if visual.kind == "face":
        vertices, faces, colors = split_by_color(vertices, faces, visual.face_colors)
    return vertices, faces, getattr(visual, "uv", None), colors


def _bytes(colors: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(colors.clip(0, 1) * 255), np.uint8)


def _painted_faces(mesh: Mesh) -> NDArray[np.uint8] | None:
    """For a piece whose caps were given a colour: each face's, as its material has it, or grey."""
    paints, sizes = mesh._placed.paints()[0], mesh._placed.submesh_sizes()
    if not any(submesh in paints for submesh in range(mesh._placed.cap_submesh() + 1, len(sizes))):
        return None
    colors = np.array([paints[at].color() if at in paints else [0.13, 0.13, 0.13, 1] for at in range(len(sizes))])
    linear = colors[:, :3]
    colors[:, :3] = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.repeat(_bytes(colors), sizes, axis=0)


def converted(mesh: Mesh) -> Any:
    import trimesh

    visual: Any = None
    merges = True
    if mesh.uvs is not None:
        visual, merges = trimesh.visual.TextureVisuals(uv=mesh.uvs.astype(float), material=mesh._material), False
    elif mesh.colors is not None and mesh._has_face_colors:
        visual = trimesh.visual.ColorVisuals(face_colors=_bytes(mesh.colors)[mesh.faces[:, 0]])
    elif mesh.colors is not None:
        visual, merges = trimesh.visual.ColorVisuals(vertex_colors=_bytes(mesh.colors)), False
    elif (face_colors := _painted_faces(mesh)) is not None:
        visual = trimesh.visual.ColorVisuals(face_colors=face_colors)
    return trimesh.Trimesh(mesh.vertices, mesh.faces, visual=visual, process=merges, metadata={"name": mesh.name})


def painted(meshes: Iterable[Mesh]) -> list[_core.Placed]:
    """Each mesh with its trimesh material, if it has one, as a file has it. Meshes that share one go on doing so."""
    paints: dict[int, _core.Paint | None] = {id(None): None}
    found = []
    for mesh in meshes:
        if id(mesh._material) not in paints:
            paints[id(mesh._material)] = paint_of_trimesh(mesh._material)
        paint = paints[id(mesh._material)]
        found.append(mesh._placed if paint is None else mesh._placed.painted(paint))
    return found
