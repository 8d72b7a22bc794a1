"""Times one of the peers that are used from Python: `peers.py NAME`. `src/contenders/python.rs` has the protocol.

Python's own work stays off the clock: arrays come in the library's types, and planes are made beforehand.
"""

from __future__ import annotations

import faulthandler
import gc
import importlib
import json
import os
import sys
import time
from typing import IO, Any, NamedTuple

# The libraries size their thread pools by the cores that they may use, so this comes before they are loaded.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

# libigl counts all cores, whatever it may use.
os.environ["IGL_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray
from point_peers import POINT_PEERS

# By the clock on the wall. A request that takes longer has hung, and ends the process.
PATIENCE_SECONDS = 300


class Arrays(NamedTuple):
    points: NDArray[Any]
    faces: NDArray[Any]


class Plane(NamedTuple):
    normal: list[float]
    offset: float


class Peer:
    """A library's best way to get both capped halves, in steps, so that each can be on the clock or off it."""

    index_type: type[np.integer[Any]] = np.int32

    def load(self, arrays: Arrays) -> Any:
        """Makes the library's mesh."""
        raise NotImplementedError

    def ready(self, mesh: Any) -> Any:
        """Does what can be done ahead of a cut, and returns the mesh to cut."""
        return mesh

    def make_tool(self, plane: Plane, arrays: Arrays) -> Any:
        """Makes what the library cuts with. It is never on the clock."""
        return plane

    def cut(self, mesh: Any, tool: Any) -> list[Any]:
        """The front and the back, in the library's types."""
        raise NotImplementedError

    def load_for_carving(self, arrays: Arrays) -> Any:
        """Makes a mesh or a tool, with all that a boolean can use again. It is never on the clock."""
        return self.load(arrays)

    def carve(self, mesh: Any, tool: Any) -> Any:
        """The mesh less the tool."""
        raise NotImplementedError

    def make_cell(self, walls: list[Plane], arrays: Arrays) -> Any:
        """Makes the solid that is behind some planes, within a box round the mesh. It is never on the clock."""
        raise NotImplementedError

    def intersect(self, mesh: Any, cell: Any) -> Any:
        raise NotImplementedError

    def export(self, half: Any) -> Arrays:
        raise NotImplementedError


class Vtk(Peer):
    """`vtkClipClosedSurface` keeps one side, so it runs twice. It shares NumPy's arrays, and needs no tree."""

    index_type = np.int64

    def __init__(self) -> None:
        import vtk
        from vtk.util import numpy_support

        vtk.vtkSMPTools.Initialize(1)
        vtk.vtkObject.GlobalWarningDisplayOff()
        self.vtk, self.convert = vtk, numpy_support

    def load(self, arrays: Arrays) -> Any:
        mesh, points, cells = self.vtk.vtkPolyData(), self.vtk.vtkPoints(), self.vtk.vtkCellArray()
        points.SetData(self.convert.numpy_to_vtk(arrays.points))
        cells.SetData(3, self.convert.numpy_to_vtkIdTypeArray(arrays.faces.ravel()))
        mesh.SetPoints(points)
        mesh.SetPolys(cells)
        return mesh

    def make_tool(self, plane: Plane, arrays: Arrays) -> Any:
        filters = []
        for sign in (1, -1):
            side, sides, clip = self.vtk.vtkPlane(), self.vtk.vtkPlaneCollection(), self.vtk.vtkClipClosedSurface()
            side.SetNormal([sign * x for x in plane.normal])
            side.SetOrigin([plane.offset * x for x in plane.normal])
            sides.AddItem(side)
            clip.SetClippingPlanes(sides)
            filters.append(clip)
        return filters

    def cut(self, mesh: Any, tool: Any) -> list[Any]:
        for clip in tool:
            clip.SetInputData(mesh)
            clip.Update()
        return [clip.GetOutput() for clip in tool]

    def export(self, half: Any) -> Arrays:
        corners = self.convert.vtk_to_numpy(half.GetPolys().GetConnectivityArray())
        return Arrays(self.convert.vtk_to_numpy(half.GetPoints().GetData()), corners.reshape(-1, 3))


class MeshLib(Peer):
    """One `trimWithPlane` makes both halves. It works in place, and the copy that keeps the source is not timed."""

    def __init__(self) -> None:
        from meshlib import mrmeshnumpy, mrmeshpy

        self.mr, self.convert = mrmeshpy, mrmeshnumpy

    def load(self, arrays: Arrays) -> Any:
        return self.convert.meshFromFacesVerts(arrays.faces, arrays.points)

    def ready(self, mesh: Any) -> Any:
        return self.mr.copyMesh(mesh)

    def make_tool(self, plane: Plane, arrays: Arrays) -> Any:
        settings, outputs, back = self.mr.TrimWithPlaneParams(), self.mr.TrimOptionalOutput(), self.mr.Mesh()
        outlines = [self.mr.std_vector_std_vector_Id_EdgeTag() for _ in range(2)]
        settings.plane = self.mr.Plane3f(self.mr.Vector3f(*plane.normal), plane.offset)
        outputs.otherPart = back
        outputs.outCutContours, outputs.otherOutCutContours = outlines
        return settings, outputs, back, outlines

    def cut(self, mesh: Any, tool: Any) -> list[Any]:
        settings, outputs, back, outlines = tool
        self.mr.trimWithPlane(mesh, settings, outputs)
        self.cap(mesh, outlines[0])
        self.cap(back, outlines[1])
        return [mesh, back]

    def cap(self, half: Any, outlines: Any) -> None:
        """Fills the closed outlines together, or one by one where they cross, as those of overlapping shells do."""
        topology, holes = half.topology, self.mr.std_vector_Id_EdgeTag()
        # Indexing spares the C++ exception with which the binding ends an iteration.
        for number in range(len(outlines)):
            outline = outlines[number]
            first, last = outline[0], outline[len(outline) - 1]
            if topology.org(first) == topology.dest(last):
                # A hole is named by an edge that has it on the left, and outlines have it on the right.
                holes.append(first.sym())
        try:
            if len(holes) > 0:
                self.mr.fillContours2D(half, holes)
        except RuntimeError:
            self.mr.fillHoles(half, holes)

    def load_for_carving(self, arrays: Arrays) -> Any:
        mesh = self.load(arrays)
        mesh.getAABBTree()
        return mesh

    def carve(self, mesh: Any, tool: Any) -> Any:
        self.result = self.mr.boolean(mesh, tool, self.mr.BooleanOperation.DifferenceAB)
        if not self.result.valid():
            raise ValueError(self.result.errorString)
        return self.result.mesh

    def export(self, half: Any) -> Arrays:
        """Faces that were trimmed away stay as rows with no area. Packing them away would cost it more."""
        return Arrays(self.convert.getNumpyVerts(half), self.convert.getNumpyFaces(half.topology))


class Manifold(Peer):
    index_type = np.uint32

    def __init__(self) -> None:
        import manifold3d

        self.library = manifold3d

    def load(self, arrays: Arrays) -> Any:
        try:
            return self.library.Manifold(self.library.Mesh(arrays.points, arrays.faces))
        except self.library.ManifoldError as refusal:
            raise ValueError(refusal) from refusal

    def cut(self, mesh: Any, tool: Any) -> list[Any]:
        halves = list(mesh.split_by_plane(*tool))
        for half in halves:
            half.num_tri()  # Manifold may put work off until something is asked of the result.
        return halves

    def carve(self, mesh: Any, tool: Any) -> Any:
        return mesh - tool

    def make_cell(self, walls: list[Plane], arrays: Arrays) -> Any:
        low, size = arrays.points.min(0).astype(float), np.ptp(arrays.points, axis=0).astype(float)
        cell = self.library.Manifold.cube(1.1 * size).translate(low - 0.05 * size)
        for normal, offset in walls:
            cell = cell.trim_by_plane(np.negative(normal), -offset)
        cell = cell.hull()  # It has the fewest triangles.
        cell.num_tri()
        return cell

    def intersect(self, mesh: Any, cell: Any) -> Any:
        return mesh ^ cell

    def export(self, half: Any) -> Arrays:
        mesh = half.to_mesh()
        return Arrays(mesh.vert_properties, mesh.tri_verts)


class Trueform(Peer):
    """One arrangement with a sheet, from which both halves are read. A sheet of one triangle is the quickest."""

    def __init__(self) -> None:
        import trueform

        self.tf = trueform
        self.sides = [trueform.op(0) - trueform.op(1), trueform.op(0) & trueform.op(1)]

    def load(self, arrays: Arrays) -> Any:
        return self.tf.Mesh(arrays.faces, arrays.points)

    def make_tool(self, plane: Plane, arrays: Arrays) -> Any:
        low, high, normal = arrays.points.min(0), arrays.points.max(0), np.array(plane.normal)
        middle = (low + high) / 2
        middle = middle - normal * (middle @ normal - plane.offset)
        across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
        across *= 1.1 * np.linalg.norm(high - low) / np.linalg.norm(across)
        turns = np.arange(3)[:, None] * 2 * np.pi / 3
        corners = middle + np.cos(turns) * across + np.sin(turns) * np.cross(normal, across)
        return self.tf.Mesh(np.array([[0, 1, 2]], np.int32), corners.astype(np.float32))

    def cut(self, mesh: Any, tool: Any) -> list[Any]:
        """The mesh keeps the tree and the topology that its first cut builds."""
        graph = self.tf.CsgGraph([mesh, tool], sheets=[1])
        return [graph.mesh(side) for side in self.sides]

    def load_for_carving(self, arrays: Arrays) -> Any:
        mesh = self.load(arrays)
        mesh.build_tree()
        mesh.build_face_membership()
        mesh.build_manifold_edge_link()
        return mesh

    def carve(self, mesh: Any, tool: Any) -> Any:
        return self.tf.boolean_difference(mesh, tool)[0]

    def export(self, half: Any) -> Arrays:
        faces, points = half
        return Arrays(points, faces)


PEERS = {"VTK": Vtk, "MeshLib": MeshLib, "Manifold": Manifold, "trueform": Trueform}


class Subject:
    """One mesh in the hands of one peer."""

    def __init__(self, peer: Peer, arrays: Arrays) -> None:
        self.peer, self.arrays = peer, Arrays(arrays.points, arrays.faces.astype(peer.index_type))
        self.loaded: Any = None

    def first_cut(self, plane: Plane) -> tuple[float, list[Arrays]]:
        tool = self.peer.make_tool(plane, self.arrays)
        start = time.process_time()
        mesh = self.peer.load(self.arrays)
        halves = self.peer.cut(mesh, tool)
        exported = [self.peer.export(half) for half in halves]
        return time.process_time() - start, [for_sending(half) for half in exported]

    def prepared_cut(self, plane: Plane) -> tuple[float, list[Arrays]]:
        if self.loaded is None:
            self.loaded = self.peer.load(self.arrays)
        tool, mesh = self.peer.make_tool(plane, self.arrays), self.peer.ready(self.loaded)
        start = time.process_time()
        halves = self.peer.cut(mesh, tool)
        return time.process_time() - start, [for_sending(self.peer.export(half)) for half in halves]

    def triangles_after(self, cuts: list[tuple[int, Any]]) -> int:
        pieces = [self.peer.load(self.arrays)]
        for place, plane in cuts:
            pieces[place], back = self.peer.cut(pieces[place], self.peer.make_tool(Plane(*plane), self.arrays))
            pieces.append(back)
        return sum(len(self.peer.export(piece).faces) for piece in pieces)

    def carve(self, ball: Arrays, places: list[list[float]], in_a_row: bool) -> tuple[list[float], list[Arrays]]:
        if self.loaded is None:
            self.loaded = self.peer.load_for_carving(self.arrays)
        mesh, times = self.loaded, []
        results: list[Arrays] = []
        for place in places:
            points, faces = (ball.points + place).astype(np.float32), ball.faces.astype(self.peer.index_type)
            tool = self.peer.load_for_carving(Arrays(points, faces))
            start = time.process_time()
            carved = self.peer.carve(mesh, tool)
            exported = self.peer.export(carved)
            times.append(time.process_time() - start)
            mesh, results = (carved, []) if in_a_row else (mesh, results)
            results.append(for_sending(exported))
        return times, results

    def shatter(self, seeds: NDArray[np.float64]) -> tuple[float, list[Arrays]]:
        mesh = self.peer.load(self.arrays)
        cells = [self.peer.make_cell(bisectors(seed, seeds), self.arrays) for seed in seeds]
        start = time.process_time()
        shards = [self.peer.export(self.peer.intersect(mesh, cell)) for cell in cells]
        return time.process_time() - start, [for_sending(shard) for shard in shards]

    def answer(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[Arrays]]:
        if "seeds" in request:
            taken, shards = self.shatter(np.array(request["seeds"]))
            return {"seconds": taken}, shards
        if "tool" in request:
            seconds, carved = self.carve(
                Arrays(*map(np.array, request["tool"])), request["places"], request["in_a_row"]
            )
            return {"seconds": seconds}, carved
        if "cuts_in_a_row" in request:
            return {"triangles": self.triangles_after(request["cuts_in_a_row"])}, []
        cut = self.first_cut if request["from_arrays"] else self.prepared_cut
        cuts = [cut(Plane(*plane)) for plane in request["planes"]]
        return {"seconds": [seconds for seconds, _ in cuts]}, [half for _, halves in cuts for half in halves]


class Decomposer:
    """One mesh in the hands of a library that makes convex hulls of it."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        self.library = importlib.import_module(DECOMPOSERS[name])
        self.decompose = self.by_vhacd if name == "V-HACD" else self.by_coacd
        self.points, self.faces = arrays.points.astype(np.float64), arrays.faces
        self.counted_faces = np.insert(arrays.faces, 0, 3, axis=1).ravel()

    def by_vhacd(self, limit: int) -> Any:
        """Coarse: its default of 400,000 voxels takes many times as long."""
        return self.library.compute_vhacd(
            self.points, self.counted_faces, maxConvexHulls=limit, resolution=10_000, asyncACD=False
        )

    def by_coacd(self, limit: int) -> Any:
        """With its default search. The mesh is closed, and needs no remeshing."""
        self.library.set_log_level("error")
        mesh = self.library.Mesh(self.points, self.faces)
        return self.library.run_coacd(mesh, max_convex_hull=limit, preprocess_mode="off")

    def answer(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[Arrays]]:
        start = time.process_time()
        hulls = self.decompose(request["hulls"])
        return {"seconds": time.process_time() - start}, [for_sending(Arrays(*hull)) for hull in hulls]


DECOMPOSERS = {"V-HACD": "vhacdx", "CoACD": "coacd"}


class Surveyor:
    """One mesh in the hands of a library that answers for points."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        self.measure = POINT_PEERS[name](*arrays)

    def answer(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[Arrays]]:
        seconds, values = self.measure(np.array(request["points"]))
        return {"seconds": seconds, "values": values.ravel().tolist()}, []


def bisectors(seed: NDArray[np.float64], seeds: NDArray[np.float64]) -> list[Plane]:
    """The planes that a seed's cell is behind, the nearest first."""
    ways = sorted(seeds - seed, key=lambda way: float(way @ way))[1:]
    normals = [way / np.linalg.norm(way) for way in ways]
    return [Plane(normal.tolist(), normal @ (seed + way / 2)) for normal, way in zip(normals, ways, strict=True)]


def for_sending(arrays: Arrays) -> Arrays:
    """A copy in the protocol's types, which outlives the library's mesh."""
    return Arrays(np.array(arrays.points, np.float32), np.array(arrays.faces, np.uint32))


def read_rows(source: IO[bytes], count: int, kind: type[np.generic]) -> NDArray[Any]:
    return np.frombuffer(bytearray(source.read(12 * count)), kind).reshape(-1, 3)


def send(sink: IO[bytes], answer: dict[str, Any], meshes: list[Arrays]) -> None:
    sizes = [[len(mesh.points), len(mesh.faces)] for mesh in meshes]
    sink.write(json.dumps({**answer, "meshes": sizes}).encode() + b"\n")
    for mesh in meshes:
        sink.write(mesh.points.tobytes())
        sink.write(mesh.faces.tobytes())
    sink.flush()


def main() -> None:
    # What a library prints goes to the standard error, and not among the answers.
    source, sink = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    name = sys.argv[1]
    peer = PEERS[name]() if name in PEERS else None
    gc.disable()
    for request in map(json.loads, source):
        for points, faces in request["meshes"]:
            arrays = Arrays(read_rows(source, points, np.float32), read_rows(source, faces, np.uint32))
            if "points" in request:
                subject: Subject | Decomposer | Surveyor = Surveyor(name, arrays)
            else:
                subject = Subject(peer, arrays) if peer else Decomposer(name, arrays)
        faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
        try:
            send(sink, *subject.answer(request))
        except (RuntimeError, ValueError) as refusal:
            send(sink, {"refusal": str(refusal)}, [])
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
