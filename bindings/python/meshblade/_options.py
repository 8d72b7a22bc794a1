"""The options of a cut."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from ._arrays import choice, numbers
from ._materials import Color, Material, as_material

Side = Literal["front", "back"]
Bridge = Literal["short", "never", "always"] | float
Cap = bool | Color | Material

Settings = tuple[object, object, object]
"""Switches, distances and the cap, as the extension takes them."""

WHOLE_TEXTURE = (0, 0, 1, 1)


def _cap(cap: Cap, cap_uv: float | Sequence[float], cap_depth: float | None) -> object:
    is_material = isinstance(cap, Material) or (not isinstance(cap, bool) and np.ndim(cap) > 0)
    if not is_material and not cap:
        return None
    uv = (
        cap_uv
        if cap_uv is WHOLE_TEXTURE
        else numbers(np.atleast_1d(np.asarray(cap_uv, float)), "cap_uv", [1, 4]).tolist()
    )
    if isinstance(cap, bool) or not (is_material or isinstance(cap, str)):
        return uv, cap_depth, None
    material = as_material(cap)
    return uv, cap_depth, (material._paint, material._rgba)


def settings(
    *,
    islands: bool = False,
    keep: Side | None = None,
    cap: Cap = True,
    cap_uv: float | Sequence[float] = WHOLE_TEXTURE,
    cap_depth: float | None = None,
    weld: float = 0,
    bridge: Bridge = "short",
    contact: float = 0,
    through_only: bool = False,
) -> Settings:
    keeps_front = [None, True, False][choice(keep, [None, "front", "back"], "keep")]
    gap = (
        [None, 0, math.inf][choice(bridge, ["short", "never", "always"], "bridge")]
        if isinstance(bridge, str)
        else bridge
    )
    return (bool(islands), bool(through_only), keeps_front), (weld, contact, gap), _cap(cap, cap_uv, cap_depth)
