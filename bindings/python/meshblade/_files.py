"""glTF, GLB, OBJ, STL and PLY."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable

from . import _core
from ._mesh import Mesh, as_list


def load(path: str | os.PathLike[str], *, confine: bool = False) -> list[Mesh]:
    """A mesh for each glTF node that has one, where it stands in the world; or one for any other file.

    With `confine`, no file outside the model's folder is opened, with links resolved. Set it for uploads.
    A file that cannot be opened raises OSError, and one that cannot be used ValueError.
    """
    open(path, "rb").close()
    found, notes = _core.load(os.fspath(path), bool(confine))
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return [Mesh._wrap(placed, name) for placed, name in found]


def save(path: str | os.PathLike[str], meshes: Mesh | Iterable[Mesh]) -> None:
    """Writes the format that the extension names, whole or not at all.

    Meshes and pieces of one loaded file keep its materials and textures; one that was transformed is written rigid,
    in its pose. Any other list is written with its vertex data alone, and warns if that leaves a material out.
    """
    os.stat(os.path.dirname(path) or ".")
    found = as_list(meshes)
    lacks_materials, notes = _core.save(os.fspath(path), [(mesh._placed, mesh.name) for mesh in found])
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    if lacks_materials or any(mesh._material is not None for mesh in found):
        warnings.warn(f"{path} has no materials: only meshes that all come from one file keep theirs", stacklevel=2)
