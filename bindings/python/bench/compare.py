"""Rays beside embreex, and capped cuts beside trimesh, in turn and in one run."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import meshblade
import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene

ROUNDS = 7
RAYS = 200_000


def race(name: str, target: float, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    def seconds(work: Callable[[], Any]) -> float:
        begun = time.perf_counter()
        work()
        return time.perf_counter() - begun

    rounds = np.array([[seconds(ours), seconds(theirs)] for _ in range(ROUNDS + 1)])[1:]
    (own, other), ratios = np.median(rounds, 0) * 1e3, rounds[:, 1] / rounds[:, 0]
    spread = f"{np.median(ratios):.2f}× ({ratios.min():.2f}–{ratios.max():.2f})"
    print(f"{name:28} {own:8.2f} ms beside {other:8.2f}  {spread}, target {target}")


def measure(subdivisions: int) -> None:
    ball = trimesh.creation.icosphere(subdivisions)
    ball.vertices *= 1 + 0.05 * np.sin(9 * ball.vertices).prod(1, keepdims=True)
    mesh, label, random = meshblade.Mesh.from_trimesh(ball), f"{len(ball.faces) // 1000}k", np.random.default_rng(1)

    origins = random.normal(size=(RAYS, 3)).astype(np.float32)
    origins *= 3.5 / np.linalg.norm(origins, axis=1, keepdims=True)
    directions = random.uniform(-1, 1, (RAYS, 3)).astype(np.float32) - origins
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, ball.vertices.astype(np.float32), ball.faces.astype(np.int32))
    # Its plainest call, which gives the face alone.
    assert np.mean(scene.run(origins, directions) != mesh.pick(origins, directions).face) < 1e-3
    race(
        f"rays, {label}, one thread",
        1.5,
        lambda: mesh.pick(origins, directions, threads=1),
        lambda: scene.run(origins, directions),
    )
    race(
        f"rays, {label}, as by default",
        1.5,
        lambda: mesh.pick(origins, directions),
        lambda: scene.run(origins, directions),
    )

    origin, normal = np.full(3, 0.02), np.array([0.81, 0.47, 0.35])

    def by_trimesh() -> list[Any]:
        return [ball.slice_plane(origin, sign * normal, cap=True) for sign in (1, -1)]

    assert np.allclose(
        [own.volume for own in mesh.cut(origin, normal)], [own.volume for own in by_trimesh()], rtol=1e-4
    )
    race(f"cut to arrays, {label}", 20, lambda: [own.faces for own in mesh.cut(origin, normal)], by_trimesh)


if __name__ == "__main__":
    for level in (3, 5, 6):
        measure(level)
