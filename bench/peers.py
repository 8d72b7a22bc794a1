"""Times the cutters that are used from Python. Reads one JSON request on each line, and answers on one."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import manifold3d
import numpy as np
import vtk
from meshlib import mrmeshnumpy, mrmeshpy
from numpy.typing import NDArray
from vtk.util import numpy_support

Arrays = tuple[NDArray[Any], NDArray[Any]]
Cutter = Callable[[list[float], float], list[Arrays]]

# How a peer turns down a mesh. One that could not load it is missing from the cutters.
REFUSALS = (RuntimeError, ValueError, KeyError, manifold3d.ManifoldError)


def with_vtk(points: NDArray[Any], faces: NDArray[Any]) -> Cutter:
    source, own_points, cells = vtk.vtkPolyData(), vtk.vtkPoints(), vtk.vtkCellArray()
    own_points.SetData(numpy_support.numpy_to_vtk(points, deep=True))
    cells.SetData(3, numpy_support.numpy_to_vtkIdTypeArray(faces.astype(np.int64).ravel(), deep=True))
    source.SetPoints(own_points)
    source.SetPolys(cells)

    def half(normal: list[float], offset: float) -> Arrays:
        plane, planes, clip = vtk.vtkPlane(), vtk.vtkPlaneCollection(), vtk.vtkClipClosedSurface()
        plane.SetNormal(normal)
        plane.SetOrigin([x * offset for x in normal])
        planes.AddItem(plane)
        clip.SetInputData(source)
        clip.SetClippingPlanes(planes)
        clip.Update()
        piece = clip.GetOutput()
        corners = numpy_support.vtk_to_numpy(piece.GetPolys().GetConnectivityArray())
        return numpy_support.vtk_to_numpy(piece.GetPoints().GetData()), corners[: len(corners) // 3 * 3].reshape(-1, 3)

    return lambda normal, offset: [half(normal, offset), half([-x for x in normal], -offset)]


def with_meshlib(points: NDArray[Any], faces: NDArray[Any]) -> Cutter:
    source = mrmeshnumpy.meshFromFacesVerts(faces.astype(np.int32), points)

    def half(normal: list[float], offset: float) -> Arrays:
        piece, settings, found = (
            mrmeshpy.copyMesh(source),
            mrmeshpy.TrimWithPlaneParams(),
            mrmeshpy.TrimOptionalOutput(),
        )
        settings.plane = mrmeshpy.Plane3f(mrmeshpy.Vector3f(*normal), offset)
        found.outCutContours = outlines = mrmeshpy.std_vector_std_vector_Id_EdgeTag()
        mrmeshpy.trimWithPlane(piece, settings, found)
        mrmeshpy.fillContours2D(
            piece,
            mrmeshpy.std_vector_Id_EdgeTag(
                [outline[0].sym() if piece.topology.left(outline[0]) else outline[0] for outline in outlines]
            ),
        )
        return mrmeshnumpy.getNumpyVerts(piece), mrmeshnumpy.getNumpyFaces(piece.topology)

    return lambda normal, offset: [half(normal, offset), half([-x for x in normal], -offset)]


def with_manifold(points: NDArray[Any], faces: NDArray[Any]) -> Cutter:
    source = manifold3d.Manifold(manifold3d.Mesh(points, faces))
    source.num_tri()

    def cut(normal: list[float], offset: float) -> list[Arrays]:
        halves = [piece.to_mesh() for piece in source.split_by_plane(normal, offset)]
        return [(piece.vert_properties[:, :3], piece.tri_verts) for piece in halves]

    return cut


def volume(points: NDArray[Any], faces: NDArray[Any]) -> float:
    a, b, c = (points[faces[:, k]].astype(float) for k in range(3))
    return float((a * np.cross(b, c)).sum() / 6)


def dice(points: NDArray[Any], faces: NDArray[Any], planes: list[list[float]]) -> int:
    """The triangles that Manifold holds once each plane has cut the piece whose place it gives."""
    pieces = [manifold3d.Manifold(manifold3d.Mesh(points, faces))]
    for place, *normal, offset in planes:
        pieces[int(place)], back = pieces[int(place)].split_by_plane(normal, offset)
        pieces.append(back)
    return sum(piece.num_tri() for piece in pieces)


def main() -> None:
    vtk.vtkSMPTools.Initialize(1)
    makers = {"VTK": with_vtk, "MeshLib": with_meshlib, "Manifold": with_manifold}
    cutters: dict[str, Cutter] = {}
    for request in map(json.loads, sys.stdin):
        answer: dict[str, Any] = {}
        try:
            if "points" in request:
                points = np.fromfile(request["points"], "<f4").reshape(-1, 3)
                faces = np.fromfile(request["faces"], "<u4").reshape(-1, 3)
                cutters = {}
                for name, make in makers.items():
                    with contextlib.suppress(*REFUSALS):
                        cutters[name] = make(points, faces)
            elif "dice" in request:
                answer = {"triangles": dice(points, faces, request["dice"])}
            else:
                start = time.process_time()
                pieces = cutters[request["peer"]](request["normal"], request["offset"])
                answer = {"seconds": time.process_time() - start, "front": volume(*pieces[0])}
        except REFUSALS as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
