"""Makes, on import, what the extension would otherwise make on first use.

PyO3 and its NumPy layer make names, types and tables under locks, with the GIL released. A child that is forked while
another thread holds such a lock would wait for ever.
"""

from ._mesh import Mesh
from ._scene import Scene


def warm_up() -> None:
    tetrahedron = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]])
    piece = tetrahedron.cut([0, 0, 0.5], [0, 0, 1], islands=True)[0]
    hits = tetrahedron.pick([[0.1, 0.1, 2]], [[0, 0, -1]])
    _ = piece.vertices, piece.source_faces, piece.volume, hits.face, hits.normal
    scene = Scene(tetrahedron)
    _ = scene.is_inside([0, 0, 0]), scene.nearest([0, 0, 0]), scene.hits_any([0, 0, 2], [0, 0, 1])
