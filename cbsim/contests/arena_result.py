"""`cbsim.ArenaResult`: an arena's figures, with the ways to show them."""

from typing import TYPE_CHECKING

from cbsim.contests.arena_figures import ArenaFigures

if TYPE_CHECKING:
    from cbsim.present.charts import Chart


class ArenaResult(ArenaFigures):
    """The results of a duplicate arena. See `players`, `table` and `to_dict`."""

    def plot(self) -> "Chart":
        """Return a matplotlib figure of each player's margin."""
        from cbsim.contests.charts import arena_chart

        return arena_chart(self._game, self)

    def _repr_html_(self) -> str:
        from cbsim.contests.notebook import arena_html

        return arena_html(self._game, self)

    def __repr__(self) -> str:
        by_player = ", ".join(f"{player.name} {player.margin:+.2f}" for player in self.players)
        return f"<ArenaResult: {by_player}, from {self.deals:,} deals>"
