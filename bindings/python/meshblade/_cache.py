"""Properties that are worked out once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """As that of `functools`, which before Python 3.12 holds one lock for the whole class while it works.

    Our work releases the GIL, so a child that is forked meanwhile would find that lock held for good.
    """

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work, self.__doc__ = work, work.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> cached_property[Value]: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...
    def __get__(self, instance: object, owner: type | None = None) -> Value | cached_property[Value]:
        if instance is None:
            return self
        # Threads that race all get the first one's value.
        value: Value = vars(instance).setdefault(self._work.__name__, self._work(instance))
        return value
