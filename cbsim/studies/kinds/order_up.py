"""The kind `order-up`: what ordering up gains over a pass in Euchre, by seat, trumps held and side aces."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product

import pandas as pd

from cbsim.advice.request import Request, request_for
from cbsim.errors import InputError, NoDealFits
from cbsim.formats.notation.position import read_position
from cbsim.present.charts import Chart, new_figure
from cbsim.rules.actions import PASS, names_of
from cbsim.rules.cards import suit_of
from cbsim.studies.kinds.charts import draw_grid
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, StudyOfAPosition, Texts, Work
from cbsim.words import counted, quoted

_TRUMP_NAMES = "RLAKQT9"  # from the highest: the right bower, the left, and so on
_USUAL_HOLDINGS = "A L R KQ AK LQ LA RQ RA RL KQT AKQ LKQ LAK RKQ RAK RLQ RLA AKQT LAKQ RLAK"
_MOST_SIDE_ACES = 2
# A gain or loss this large gets the chart's darkest colour: in points, or in percentage points of a chance.
_DARKEST_POINTS, _DARKEST_CHANCE = 2, 25


@dataclass(frozen=True, kw_only=True)
class OrderUp(StudyOfAPosition, ChartStudy):
    """A job for each kind of hand: exactly these trumps and so many side aces, with the rest at random."""

    kind = "order-up"
    default_deals = 10_000
    only_for = "euchre"

    holdings: Texts = ()  # of trumps, such as "RAQ"

    def jobs(self) -> Iterator[Work]:
        game, size, parts = self.game, self.game.rules.trick_rules.hand_size, {"turned": "9H"} | self.parts()
        turned = read_position(game, "...", **parts).turned
        if turned is None:
            raise InputError("a study of kind order-up needs the card that was turned up.")
        ranking = game.rules.ranking(suit_of(turned))
        trumps = sorted(ranking.of_suit[ranking.trump], key=ranking.height.__getitem__, reverse=True)
        for holding in self.holdings or _USUAL_HOLDINGS.split():
            if not set(holding.upper()) <= set(_TRUMP_NAMES):
                raise InputError(
                    f"a holding of trumps is letters from {_TRUMP_NAMES}, such as RAQ, not {quoted(holding)}."
                )
            cards = [trumps[_TRUMP_NAMES.index(name)] for name in holding.upper()]
            for seat, aces in product(range(1, game.rules.seating.size + 1), range(_MOST_SIDE_ACES + 1)):
                if turned in cards or len(cards) + aces > size:
                    continue
                kind = f"trumps == {len(cards)} and count(card.rank == 14 and not card.trump) == {aces}"
                position = read_position(game, [*cards, "..."], **parts | self.parts(kind) | {"seat": seat})
                cell = {"turned": turned, "trumps": holding.upper(), "side_aces": aces, "seat": seat}
                with suppress(NoDealFits):  # the study's own condition may rule this kind of hand out
                    yield partial(self._advise, request_for(game, position, self.settings), cell)

    def _advise(self, request: Request, cell: dict[str, object]) -> Rows:
        evaluation = request.evaluate()
        passing = evaluation.statistics[PASS]
        # The statistics are ranked, so this is the better of ordering up with a partner and alone.
        making = next(statistics for call, statistics in evaluation.statistics.items() if call != PASS)
        figures = {
            "objective": evaluation.objective,
            "best": str(evaluation.best),
            "too_close": " ".join(names_of(evaluation.too_close)),
            "make": making.make,
            "gain": passing.loss - making.loss,
            # One of the two is the best option, whose loss is 0 with no error.
            "gain_stderr": max(passing.loss_stderr, making.loss_stderr),
        }
        return [cell | figures]

    def chart(self, table: pd.DataFrame) -> Chart:
        holdings = list(dict.fromkeys(table["trumps"]))
        objective = table["objective"].iloc[0]
        is_chance = objective == "win"
        if is_chance:
            table = table.assign(gain=100 * table["gain"], gain_stderr=100 * table["gain_stderr"])
        gained = (
            "percentage points of the chance of finishing first" if is_chance else f"points of {objective}"
        )
        given = "".join(f"{name.capitalize()} {value}. " for name, value in self.position if name != "turned")
        note = (
            "R and L are the right and left bowers; the other cards are random. "
            f"Each figure is the {gained} gained by not passing, with a standard error of at most "
            f"±{table['gain_stderr'].max():.2f}. Earlier seats have passed. {given}"
        )
        title = f"When to order up the {table['turned'].iloc[0]}"
        figure = new_figure(11, 0.27 * len(holdings) + 2.2, title, note + method_note(self, "deals a cell"))
        words = table["best"].map({"pass": "pass", "order": "order", "order-alone": "alone"})
        cells = table.assign(label=words + table["gain"].map(" {:+z.1f}".format)).set_index(
            ["side_aces", "trumps", "seat"]
        )
        panels = sorted(set(table["side_aces"]))
        for place, aces in enumerate(panels, 1):
            grid, labels = (cells[name].xs(aces).unstack().reindex(holdings) for name in ("gain", "label"))
            grid = grid.rename(columns={self.game.rules.seating.dealer + 1: "dealer"}).rename_axis(
                index="Trumps held" if place == 1 else "", columns="Seat"
            )
            darkest = _DARKEST_CHANCE if is_chance else _DARKEST_POINTS
            axes = draw_grid(figure, grid, labels, "", (1, len(panels), place), darkest)
            axes.set_title(f"With {counted(aces, 'side ace')}", fontsize=10)
        return figure
