"""What caps are drawn with."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from . import _core
from ._arrays import numbers

Color = str | Sequence[float]
"""As CSS has it, such as "red" or "#f80"; or RGB or RGBA from 0 to 1, as `colors` are."""


class Material:
    """A colour, which multiplies a texture's image if there is one. A ramp is for `cap_depth`: it does not repeat."""

    def __init__(
        self,
        color: Color = "white",
        *,
        texture: str | os.PathLike[str] | None = None,
        is_ramp: bool = False,
        roughness: float = 0.8,
        name: str | None = None,
    ) -> None:
        if isinstance(color, str):
            self._rgba = _core.css_color(color)
            linear = [
                *(x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in self._rgba[:3]),
                self._rgba[3],
            ]
        else:
            self._rgba = linear = [*numbers(color, "color", [3, 4]).reshape(-1).tolist(), 1][:4]
        if not all(0 <= x <= 1 for x in [*self._rgba, roughness]):
            raise ValueError("a colour's numbers, and roughness, run from 0 to 1")
        if texture is not None:
            open(texture, "rb").close()
        self.name = name or (color if isinstance(color, str) and texture is None else "inside")
        self._paint = _core.Paint(
            self.name, linear, roughness, None if texture is None else os.fspath(texture), is_ramp
        )

    def __repr__(self) -> str:
        return f"<Material {self.name!r}>"


@lru_cache(256)
def _of_color(color: str | tuple[float, ...]) -> Material:
    return Material(color)


def as_material(given: Material | Color) -> Material:
    """Equal colours give one material, and so share a submesh."""
    if isinstance(given, Material):
        return given
    return _of_color(given if isinstance(given, str) else tuple(numbers(given, "color", [3, 4]).reshape(-1).tolist()))


def paint_of_trimesh(material: Any) -> _core.Paint | None:
    """trimesh knows how its materials are written, so it writes a triangle with this one."""
    import trimesh

    visual = trimesh.visual.TextureVisuals(uv=np.zeros((3, 2)), material=material)
    glb = trimesh.exchange.gltf.export_glb(trimesh.Scene(trimesh.Trimesh(np.eye(3), [[0, 1, 2]], visual=visual)))
    return next(iter(_core.Paint.all_in(glb)), None)
