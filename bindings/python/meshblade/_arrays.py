"""Checks on what callers pass."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def numbers(values: ArrayLike, name: str, widths: Sequence[int]) -> NDArray[Any]:
    """An array of real numbers, whose last axis has one of these lengths."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, and not {array.dtype}")
    if array.ndim == 0 or array.shape[-1] not in widths:
        wanted = " or ".join(map(str, widths)) if len(widths) < 3 else f"{widths[0]} to {widths[-1]}"
        raise ValueError(f"{name} must have {wanted} numbers in each row, and its shape is {array.shape}")
    return array


def flat_floats(array: NDArray[Any]) -> NDArray[np.float32]:
    # What overflows becomes infinite, and is then refused by name.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, ["C", "A"]).reshape(-1)


def flat_indices(faces: ArrayLike) -> NDArray[np.uint32]:
    array = numbers(faces, "faces", [3]).reshape(-1)
    with np.errstate(invalid="ignore"):
        whole = np.require(array, np.uint32, ["C", "A"])
    if whole.dtype != array.dtype and (wrong := np.flatnonzero(whole != array)).size:
        raise ValueError(f"face {wrong[0] // 3} holds {array[wrong[0]]}, which is not the number of a vertex")
    return whole


def split_by_color(
    vertices: NDArray[Any], faces: NDArray[Any], face_colors: NDArray[np.uint8]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.uint8]]:
    """Vertices, faces and vertex colours, with a copy of each vertex for each RGBA colour of the faces around it."""
    corners = flat_indices(faces)
    if (wrong := np.flatnonzero(corners >= len(vertices))).size:
        raise ValueError(f"face {wrong[0] // 3} names vertex {corners[wrong[0]]}, and there are only {len(vertices)}")
    packed = np.ascontiguousarray(face_colors, np.uint8).view(np.uint32).reshape(-1)
    keys = corners.astype(np.uint64) << np.uint64(32) | np.repeat(packed, 3)
    _, first_corners, copies = np.unique(keys, return_index=True, return_inverse=True)
    return vertices[corners[first_corners]], copies.reshape(-1, 3), face_colors[first_corners // 3]


def pair(first: ArrayLike, second: ArrayLike, names: tuple[str, str]) -> list[NDArray[Any]]:
    """Copies of two arrays of vectors, broadcast to one shape, as float32 if they are that and else as float64."""
    arrays = [numbers(first, names[0], [3]), numbers(second, names[1], [3])]
    try:
        return [
            np.array(array, np.float32 if array.dtype == np.float32 else np.float64, order="C")
            for array in (arrays if arrays[0].shape == arrays[1].shape else np.broadcast_arrays(*arrays))
        ]
    except ValueError:
        raise ValueError(f"{names[0]} {arrays[0].shape} and {names[1]} {arrays[1].shape} do not match") from None


def choice(value: object, choices: Sequence[object], name: str) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, and not {value!r}")
    return choices.index(value)


def rows(values: ArrayLike, name: str, width: int = 3) -> Any:
    """Lists of this many numbers."""
    return numbers(values, name, [width]).reshape(-1, width).tolist()


def vector(values: ArrayLike, name: str, width: int = 3) -> Any:
    array = numbers(values, name, [width])
    if array.ndim > 1:
        raise ValueError(f"{name} must be {width} numbers, and its shape is {array.shape}")
    return array.tolist()


def columns(matrix: ArrayLike | None, name: str = "matrix") -> Any:
    """From a 4 by 4 matrix with the translation in its last column. None is the identity."""
    array = numbers(np.eye(4) if matrix is None else matrix, name, [4])
    if array.shape != (4, 4):
        raise ValueError(f"{name} must be 4 by 4, and its shape is {array.shape}")
    return array.T.tolist()


def flat_vectors(values: ArrayLike, name: str) -> tuple[NDArray[Any], tuple[int, ...]]:
    """A copy, as `pair` makes; and the shape of the array of vectors."""
    array = numbers(values, name, [3])
    return np.array(array, np.float32 if array.dtype == np.float32 else np.float64, order="C").reshape(-1), array.shape[
        :-1
    ]


def thread_count(threads: int | None) -> int:
    if threads is not None and threads < 1:
        raise ValueError("threads must be 1 or more")
    return min(threads or os.cpu_count() or 1, 256)
