"""Cast rays at triangle meshes, and cut them into closed, textured pieces."""

from ._files import load, save
from ._first_use import warm_up as _warm_up
from ._hits import Hits
from ._memory import release_memory
from ._mesh import Mesh, Outline, Pieces, pick

__all__ = ["Hits", "Mesh", "Outline", "Pieces", "load", "pick", "release_memory", "save"]

_warm_up()
