"""Shards that hold to one another until their bonds break."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from . import _core
from ._arrays import vector
from ._mesh import Pieces
from ._results import Bond


class ShardGroup(NamedTuple):
    """Shards that have come loose, and still hold to one another. Its mass is at density 1."""

    shards: list[int]
    volume: float
    center_of_mass: list[float]
    inertia: Sequence[Sequence[float]]


def _place(shard: int) -> int:
    if not 0 <= shard < 2**32:
        raise ValueError(f"a shard is named by its place from 0, and not by {shard}")
    return shard


class Structure:
    """A shattered thing that still stands on its `anchors`, which are places among the shards. It says what falls."""

    def __init__(self, shards: Pieces, anchors: Iterable[int] = ()) -> None:
        if not isinstance(shards, Pieces):
            raise TypeError(f"a structure is made of the Pieces of a cut, and not of a {type(shards).__name__}")
        self._raw = _core.Structure([shard._placed for shard in shards], shards.bonds)
        for shard in anchors:
            self.anchor(shard)

    def __reduce__(self) -> tuple[Any, ...]:
        from ._saving import pickled

        return pickled(self)

    def anchor(self, shard: int) -> None:
        """Pins a shard, so that it never comes loose and holds up all that is bonded to it."""
        self._raw.anchor(_place(shard))

    def holds(self, shard: int) -> bool:
        return self._raw.holds(_place(shard))

    @property
    def bonds(self) -> list[Bond]:
        """Those that still hold."""
        return [Bond(*bond) for bond in self._raw.bonds()]

    def damage(self, point: ArrayLike, radius: float, amount: float) -> list[ShardGroup]:
        """Bonds take `amount` at the point, and less to nothing at the radius; they break at 1. Returns what comes loose."""
        return [ShardGroup(*group) for group in self._raw.damage(vector(point, "point"), radius, amount)]

    def remove(self, shard: int) -> list[ShardGroup]:
        """Takes a shard out, an anchor too. Returns what comes loose without it."""
        return [ShardGroup(*group) for group in self._raw.remove(_place(shard))]
