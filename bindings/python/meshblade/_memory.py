"""The memory that cuts keep."""

from . import _core


def release_memory() -> None:
    """Frees what this thread's cuts have kept to make later ones quick. Meshes and pieces are not affected."""
    _core.release_memory()
