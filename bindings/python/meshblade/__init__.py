"""Cast rays at triangle meshes, and cut them into closed, textured pieces."""

from ._files import load, save
from ._first_use import warm_up as _warm_up
from ._hits import Hits
from ._materials import Material
from ._memory import release_memory
from ._mesh import Mesh, Pieces, build_model, pick
from ._results import Bond, Outline
from ._saving import restore, save_bytes
from ._scene import Changes, Limits, Scene, Search
from ._search import SceneHits, Volume
from ._shapes import Camera, Shape, Tool
from ._structure import ShardGroup, Structure
from ._tracker import Strike, Tracker

__all__ = [
    "Bond",
    "Camera",
    "Changes",
    "Hits",
    "Limits",
    "Material",
    "Mesh",
    "Outline",
    "Pieces",
    "Scene",
    "SceneHits",
    "Search",
    "Shape",
    "ShardGroup",
    "Strike",
    "Structure",
    "Tool",
    "Tracker",
    "Volume",
    "build_model",
    "load",
    "pick",
    "release_memory",
    "restore",
    "save",
    "save_bytes",
]

_warm_up()
