"""What a cut gives beside its pieces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

Points = NDArray[Any]
"""float32; or float64, for a mesh that stands too far from the origin for that."""


@dataclass(frozen=True, eq=False)
class Outline:
    """One curve where a plane or a tool meets the surface. A hole follows its outer outline."""

    points: Points
    """In order, with the first not repeated."""
    kind: Literal["outer", "hole", "open"]
    plane: int
    bridged: bool
    """Whether it was closed across a gap in an open mesh."""


class Bond(NamedTuple):
    """The faces that two shards share."""

    pieces: list[int]
    """Their places among the pieces."""
    area: float
    centroid: list[float]
    normal: list[float]
    """From the first to the second."""
