"""The peers that answer for points. Each builds its tree once, and gives the seconds that a batch took and its answers."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Answerer = Callable[[NDArray[Any]], tuple[float, NDArray[Any]]]


def fcpw_distances(vertices: NDArray[Any], faces: NDArray[Any]) -> Answerer:
    """With its wide SIMD tree. Its answers are made into arrays off the clock."""
    import fcpw

    scene = fcpw.scene_3D()
    scene.set_object_count(1)
    scene.set_object_vertices(np.asfortranarray(vertices), 0)
    scene.set_object_triangles(np.asfortranarray(faces, np.int32), 0)
    scene.build(fcpw.aggregate_type.bvh_surface_area, True)

    def answer(points: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        points, found = np.asfortranarray(points, np.float32), fcpw.interaction_3D_list()
        limits = np.full(len(points), np.inf, np.float32)
        start = time.process_time()
        scene.find_closest_points(points, limits, found)
        return time.process_time() - start, np.array([found[at].d for at in range(len(points))])

    return answer


def trueform_distances(vertices: NDArray[Any], faces: NDArray[Any]) -> Answerer:
    import trueform

    mesh = trueform.Mesh(faces.astype(np.int32), vertices)
    mesh.build_tree()

    def answer(points: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        batch = trueform.Point(points.astype(np.float32))
        start = time.process_time()
        _, squared_distances, _ = trueform.neighbor_search(mesh, batch)
        return time.process_time() - start, np.sqrt(squared_distances)

    return answer


def libigl_winding_numbers(vertices: NDArray[Any], faces: NDArray[Any]) -> Answerer:
    """At its default order and accuracy."""
    import igl

    tree = igl.FastWindingNumberBVH()
    tree.init(vertices.astype(np.float64), faces.astype(np.int64))

    def answer(points: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        start = time.process_time()
        numbers = tree.winding_number(points)
        return time.process_time() - start, numbers

    return answer


POINT_PEERS = {"fcpw": fcpw_distances, "trueform": trueform_distances, "libigl": libigl_winding_numbers}
