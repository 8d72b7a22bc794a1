"""Rays beside embreex, and capped cuts beside trimesh, on one thread.

Both sides get the same inputs in the same rounds, by processor time, and a wrong answer raises.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

# NumPy reads this when it is loaded. Its idle threads would spin, and add to the peer's processor time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import meshblade
import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene
from numpy.typing import NDArray

ROUNDS = 5
RAYS = 200_000
PICTURE_SIDE = 512
PLANES_PER_ROUND = 4

Input = TypeVar("Input")
Pair = tuple[NDArray[Any], NDArray[Any]]


def race(
    name: str,
    rounds: list[list[Input]],
    ours: Callable[[Input], Any],
    theirs: Callable[[Input], Any],
    agree: Callable[[Any, Any], bool],
) -> None:
    """The first round only warms up."""

    def play(contender: Callable[[Input], Any], inputs: list[Input]) -> tuple[float, list[Any]]:
        start = time.process_time()
        answers = [contender(given) for given in inputs]
        return (time.process_time() - start) / len(inputs), answers

    times = []
    for inputs in rounds:
        (our_time, our_answers), (their_time, their_answers) = play(ours, inputs), play(theirs, inputs)
        if not all(map(agree, our_answers, their_answers)):
            raise SystemExit(f"error: {name}: the answers differ")
        times.append([our_time, their_time])
    milliseconds = np.array(times[1:]) * 1e3
    (our_median, their_median), ratios = np.median(milliseconds, 0), milliseconds[:, 1] / milliseconds[:, 0]
    spread = f"{np.median(ratios):.2f}× ({ratios.min():.2f}–{ratios.max():.2f})"
    print(f"{name:20} {our_median:8.2f} ms beside {their_median:8.2f}  {spread}")


def measure_rays(label: str, vertices: NDArray[Any], faces: NDArray[Any], random: np.random.Generator) -> None:
    """Both give the face alone, which is embreex's quickest call."""

    def random_rays() -> Pair:
        origins = random.normal(size=(RAYS, 3)).astype(np.float32)
        origins *= 3.5 / np.linalg.norm(origins, axis=1, keepdims=True)
        return origins, random.uniform(-1, 1, (RAYS, 3)).astype(np.float32) - origins

    def camera_rays() -> Pair:
        """A picture that the mesh's box about fills, row by row."""
        back = random.normal(size=3)
        back /= np.linalg.norm(back)
        right = np.cross([0, 1, 0], back)
        right /= np.linalg.norm(right)
        y, x = (np.mgrid[:PICTURE_SIDE, :PICTURE_SIDE].reshape(2, -1, 1) + 0.5) / PICTURE_SIDE - 0.5
        directions = (0.73 * (x * right - y * np.cross(back, right)) - back).astype(np.float32)
        return np.tile(3.5 * back, (len(directions), 1)).astype(np.float32), directions

    mesh, scene = meshblade.Mesh(vertices, faces), rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, vertices.astype(np.float32), faces.astype(np.int32))
    for kind, make_rays in (("camera", camera_rays), ("random", random_rays)):
        race(
            f"{kind} rays, {label}",
            [[make_rays()] for _ in range(ROUNDS + 1)],
            lambda rays: mesh.pick(*rays, threads=1).face,
            lambda rays: scene.run(*rays),
            # A ray through an edge may give either neighbour.
            lambda ours, theirs: bool(np.mean(ours != theirs) < 1e-3),
        )


def measure_cuts(label: str, vertices: NDArray[Any], faces: NDArray[Any], random: np.random.Generator) -> None:
    """Both give the arrays of both halves."""

    def by_us(mesh: meshblade.Mesh, plane: Pair) -> list[Pair]:
        return [(half.vertices, half.faces) for half in mesh.cut(*plane)]

    def by_trimesh(mesh: Any, plane: Pair) -> list[Pair]:
        origin, normal = plane
        halves = [mesh.slice_plane(origin, sign * normal, cap=True) for sign in (1, -1)]
        return [(half.vertices, half.faces) for half in halves]

    def volume(half: Pair) -> float:
        """About a point that is far from every plane, so that a missing cap changes it."""
        a, b, c = (np.asarray(half[0], float)[half[1][:, corner]] - [3, 5, 7] for corner in range(3))
        return float((a * np.cross(b, c)).sum() / 6)

    def agree(ours: list[Pair], theirs: list[Pair]) -> bool:
        return bool(np.allclose([volume(half) for half in ours], [volume(half) for half in theirs], rtol=1e-4))

    def random_plane() -> Pair:
        normal = random.normal(size=3)
        return random.uniform(-0.3, 0.3, 3), normal / np.linalg.norm(normal)

    rounds = [[random_plane() for _ in range(PLANES_PER_ROUND)] for _ in range(ROUNDS + 1)]
    race(
        f"first cut, {label}",
        rounds,
        lambda plane: by_us(meshblade.Mesh(vertices, faces), plane),
        lambda plane: by_trimesh(trimesh.Trimesh(vertices, faces, process=False), plane),
        agree,
    )
    ours, theirs = meshblade.Mesh(vertices, faces), trimesh.Trimesh(vertices, faces, process=False)
    race(
        f"prepared cut, {label}",
        rounds,
        lambda plane: by_us(ours, plane),
        lambda plane: by_trimesh(theirs, plane),
        agree,
    )


def main() -> None:
    for subdivisions in (3, 5, 6):
        ball = trimesh.creation.icosphere(subdivisions)
        vertices, faces = np.array(ball.vertices), np.array(ball.faces)
        vertices *= 1 + 0.05 * np.sin(9 * vertices).prod(1, keepdims=True)
        for measure in (measure_rays, measure_cuts):
            measure(f"{len(faces) // 1000}k", vertices, faces, np.random.default_rng(1))


if __name__ == "__main__":
    main()
