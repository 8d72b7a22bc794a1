"""glTF, GLB, OBJ, STL and PLY."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable

from . import _core
from ._mesh import Mesh, as_list
from ._trimesh import painted


def load(
    path: str | os.PathLike[str],
    *,
    confine: bool = False,
    whole: bool = False,
    clip: str | int | None = None,
    time: float | None = None,
) -> list[Mesh]:
    """A mesh for each glTF node that has one, where it stands in the world; or one for any other file.

    With `whole`, they are all one model, which is cut as a player sees it. With a `clip` or a `time` in seconds, they are
    posed so: by default by the first clip, at its start.

    With `confine`, no file outside the model's folder is opened, with links resolved. Set it for uploads.
    A file that cannot be opened raises OSError, and one that cannot be used ValueError.
    """
    open(path, "rb").close()
    pose = None if clip is None and time is None else (0 if clip is None else clip, time or 0)
    found, notes = _core.load(os.fspath(path), bool(confine), bool(whole), pose)
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return [Mesh._wrap(placed, name) for placed, name in found]


def save(path: str | os.PathLike[str], meshes: Mesh | Iterable[Mesh]) -> None:
    """Writes the format that the extension names, whole or not at all, with names, materials and textures.

    Meshes and pieces of one loaded file keep its nodes, skins and clips too, unless they were posed by a clip or loaded
    whole. Any others, and one that was transformed, are written rigid, in their poses.
    """
    os.stat(os.path.dirname(path) or ".")
    found = as_list(meshes)
    named = [(placed, mesh.name) for placed, mesh in zip(painted(found), found, strict=True)]
    notes = _core.save(os.fspath(path), named)
    bare = [name for placed, name in named if placed.is_bare()]
    if bare and any(0 in placed.paints()[0] for placed, _ in named):
        notes.append(f"{bare[0]!r} has no materials or colours, so it is plain beside the others")
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
