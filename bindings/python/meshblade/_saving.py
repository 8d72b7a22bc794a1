"""To bytes and back, in the format that every binding has. `docs/saving.md` describes the JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._mesh import Mesh, Pieces
from ._results import Bond, Outline
from ._scene import Scene
from ._structure import Structure
from ._trimesh import painted

Thing = Mesh | Scene | Structure


def _details(mesh: Mesh) -> dict[str, Any]:
    fields = {"name": str(mesh.name), "sides": mesh.sides, "push": mesh.push, "cell": mesh.cell}
    return {
        **fields,
        "attributes": [(str(key), shape) for key, shape in mesh._custom.items()],
        "has_face_colors": mesh._has_face_colors,
    }


def _mesh(placed: _core.Placed, details: dict[str, Any]) -> Mesh:
    mesh = Mesh._wrap(placed, details["name"])
    mesh.sides, mesh.push, mesh.cell = tuple(details["sides"]), tuple(details["push"]), details["cell"]
    mesh._custom = {key: tuple(shape) for key, shape in details["attributes"]}
    mesh._has_face_colors = details["has_face_colors"]
    return mesh


def _findings(pieces: Pieces) -> dict[str, Any]:
    outlines = [
        (line.points.tolist(), line.points.dtype.name, line.kind, line.plane, line.bridged) for line in pieces.outlines
    ]
    return {"is_cut": pieces.is_cut, "forced_ears": pieces.forced_ears, "bonds": pieces.bonds, "outlines": outlines}


def _pieces(meshes: list[Mesh], findings: dict[str, Any]) -> Pieces:
    pieces = Pieces(meshes)
    pieces.is_cut, pieces.forced_ears = findings["is_cut"], findings["forced_ears"]
    pieces.bonds = [Bond(*bond) for bond in findings["bonds"]]
    pieces.outlines = [Outline(np.array(points, dtype), *rest) for points, dtype, *rest in findings["outlines"]]
    return pieces


def _dump(things: Thing | Iterable[Thing], placed_meshes: Callable[[Sequence[Mesh]], list[_core.Placed]]) -> bytes:
    """Loose meshes are saved as objects of a copy of the scene, which holds their places to the bit."""
    listed = [things] if isinstance(things, Thing) else list(things)
    scenes = [thing for thing in listed if isinstance(thing, Scene)]
    if len(scenes) > 1 or not all(isinstance(thing, Thing) for thing in listed):
        raise TypeError("only meshes, structures and at most one scene can be saved together")
    raw, meshes = (scenes[0]._raw.snapshot(), dict(scenes[0])) if scenes else (_core.Scene(), {})
    layout: list[int | str] = []
    for thing in listed:
        if isinstance(thing, Mesh):
            meshes[number := raw.insert(thing._placed, 1, 1)] = thing
            layout.append(number)
        else:
            layout.append("Scene" if isinstance(thing, Scene) else "Structure")
    for (number, mesh), placed in zip(meshes.items(), placed_meshes(list(meshes.values())), strict=True):
        if placed is not mesh._placed:
            raw.replace(number, placed)
    details = {
        "things": layout,
        "is_list": not isinstance(things, Thing),
        "meshes": {n: _details(m) for n, m in meshes.items()},
    }
    if isinstance(things, Pieces) and hasattr(things, "outlines"):
        details["findings"] = _findings(things)
    return _core.dump(raw, [thing._raw for thing in listed if isinstance(thing, Structure)], json.dumps(details))


def save_bytes(things: Thing | Iterable[Thing]) -> bytes:
    """A mesh, a scene or a structure, or a list of them with at most one scene, with names and materials.

    What they share is stored once, and a restored mesh is cut to the same bits as its original.
    """
    return _dump(things, painted)


def _structure(raw: _core.Structure) -> Structure:
    structure = Structure.__new__(Structure)
    structure._raw = raw
    return structure


def restore(data: bytes) -> Any:
    """What `save_bytes` was given. Unlike a pickle it runs no code, and damaged bytes raise ValueError.

    What another language saved gives a list: a scene of all its meshes, and then its structures.
    """
    scene = Scene()
    scene._raw, numbers, raw_structures, text = _core.restore(bytes(memoryview(data)))
    structures = map(_structure, raw_structures)
    if text is None:
        scene._meshes = {number: Mesh._wrap(scene._raw.placed(number), "mesh") for number in numbers}
        return [scene, *structures]
    try:
        details = json.loads(text)
        scene._meshes = {number: _mesh(scene._raw.placed(number), details["meshes"][str(number)]) for number in numbers}
        things = [
            scene if kind == "Scene" else next(structures) if kind == "Structure" else scene[kind]
            for kind in details["things"]
        ]
        if loose := [number for number in details["things"] if isinstance(number, int)]:
            scene._raw.truncate(loose[0])
            scene._meshes = {number: mesh for number, mesh in scene._meshes.items() if number < loose[0]}
        if "findings" in details:
            return _pieces([thing for thing in things if isinstance(thing, Mesh)], details["findings"])
        return things if details["is_list"] else things[0]
    except (LookupError, TypeError, StopIteration) as error:
        raise ValueError("invalid saved data: its list of meshes is damaged") from error


def _meshes_in(thing: Thing | Pieces) -> list[Mesh]:
    if isinstance(thing, Scene):
        return list(thing.values())
    return [thing] if isinstance(thing, Mesh) else [] if isinstance(thing, Structure) else list(thing)


def pickled(thing: Thing | Pieces) -> tuple[Any, Any]:
    """What may be any object pickles itself: a trimesh's material, a name, and the keys of attributes."""
    data = _dump(list(thing) if isinstance(thing, Pieces) else thing, lambda meshes: [mesh._placed for mesh in meshes])
    return _unpickle, (data, [(mesh._material, mesh.name, mesh._custom) for mesh in _meshes_in(thing)])


def _unpickle(data: bytes, states: list[Any]) -> Thing | Pieces:
    """Pickles of version 2 name this function."""
    found = restore(data)
    thing: Thing | Pieces = Pieces(found) if isinstance(found, list) else found
    for mesh, state in zip(_meshes_in(thing), states, strict=True):
        mesh._material, mesh.name, mesh._custom = state
    return thing
