"""What a player is."""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from cbsim.rules.view import View


@runtime_checkable
class Player(Protocol):
    def act(self, view: View) -> object:
        """Return one of `view.options`."""


@runtime_checkable
class PlayerOfMany(Protocol):
    def act_many(self, views: list[View]) -> Iterable[object]:
        """Return an option for each view, in order. The views are of different tables."""
