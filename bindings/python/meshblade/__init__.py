"""Cast rays at triangle meshes, and cut them into closed, textured pieces."""

from ._files import load, save
from ._first_use import warm_up as _warm_up
from ._hits import Hits
from ._materials import Material
from ._memory import release_memory
from ._mesh import Mesh, Pieces, join, pick
from ._results import Bond, Outline
from ._saving import dumps, loads
from ._scene import Changes, Limits, Scene
from ._search import Contacts
from ._shapes import Camera, Shape, Tool
from ._structure import Group, Structure
from ._tracker import Strike, Tracker

__all__ = [
    "Bond",
    "Camera",
    "Changes",
    "Contacts",
    "Group",
    "Hits",
    "Limits",
    "Material",
    "Mesh",
    "Outline",
    "Pieces",
    "Scene",
    "Shape",
    "Strike",
    "Structure",
    "Tool",
    "Tracker",
    "dumps",
    "join",
    "load",
    "loads",
    "pick",
    "release_memory",
    "save",
]

_warm_up()
