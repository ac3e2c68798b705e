"""`cbsim.deals`: a row for each deal that was played out, as a DataFrame or a file."""

import functools
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.settings import Opponents
from cbsim.expressions.questions import Floats, Measure, Measures
from cbsim.formats.table_writers import Columns, RowBlock
from cbsim.games.registry import DEFAULT_GAME
from cbsim.kernel.batch import DealBatch
from cbsim.plumbing.parallel import Progress
from cbsim.rules.cards import SUITS, WHOLE_SUIT, Pack
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.position import Cards, PartKeywords, listing_parts
from cbsim.studies.odds.run import read_expressions
from cbsim.studies.odds.source import DealSource, read_source

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_DEALS = 10_000


@functools.cache
def _holdings(pack: Pack) -> NDArray[np.object_]:
    """Return the ranks of every holding in one suit, by its bits."""
    holdings = [""]
    for bit in range(WHOLE_SUIT.bit_length()):
        rank = "".join(card[0] for card in pack.cards_in(1 << bit))
        holdings += [rank + lower for lower in holdings]
    return np.array(holdings, object)


class DealRows:
    """The table of one source's deals. Every column but the hands and the weight is an expression."""

    def __init__(self, source: DealSource, of: Any) -> None:
        self._source, scope, rules = source, source.scope, source.game.rules
        self._seats = seats = range(1, rules.seating.size + 1)
        events = [name for name in rules.scoring.events if name != "own_moon"]
        facts = [
            "call",
            "nil",
            "maker",
            "alone",
            "meld",
            "tricks",
            *["points"] * rules.trick_rules.has_points,
            "made",
            *events,
            "score",
        ]
        by_seat = {
            f"{fact}_{seat}": f"seat{seat}.{fact}"
            for fact in facts
            if fact in scope.seat_facts
            for seat in seats
        }
        shared = {
            name: name
            for name in ("seat", "turned", "turned_rank", "trump")
            if name in ("seat", *scope.facts)
        }
        hands = [f"hand_{seat}" for seat in seats]
        # A game with no calls has those columns too, empty, so that every game's table has the same core.
        self._blank = [] if "call" in scope.seat_facts else [f"call_{seat}" for seat in seats]
        names = [*shared, *hands, *self._blank, *by_seat, "weight"]
        expressions = (
            shared | by_seat | {text: text for text in read_expressions(of, "of") if text not in names}
        )
        self._names, self._measures = list(expressions), Measures.of(list(expressions.values()), scope)
        kinds = dict(zip(self._names, map(_type_of, self._measures.each), strict=True))
        kinds |= dict.fromkeys(hands, str) | dict.fromkeys([*self._blank, "weight"], int)
        self.columns: Columns = {name: kinds[name] for name in (*names, *expressions)}

    def _figures(self, batch: DealBatch) -> Floats:
        return np.vstack([self._measures.values(batch), batch.dealt.reshape(batch.size, -1).T])

    def pieces(self, progress: Progress | None) -> Generator[RowBlock, None, None]:
        """Yield the table a few thousand rows at a time, as an array for each column."""
        source, holdings = self._source, _holdings(self._source.game.rules.pack)
        deals = source.settings.deals
        for sample in source.samples(
            self._figures, True, deals or DEFAULT_DEALS, progress, may_stop=not deals
        ):
            figures = zip(self._names, self._measures.each, sample.values, strict=False)
            piece = {name: _typed(measure, values) for name, measure, values in figures}
            by_suit = holdings[sample.values[len(self._names) :].astype(np.intp)].reshape(
                len(self._seats), len(SUITS), -1
            )
            for seat, (spades, hearts, diamonds, clubs) in zip(self._seats, by_suit, strict=True):
                piece[f"hand_{seat}"] = spades + "." + hearts + "." + diamonds + "." + clubs
            piece |= dict.fromkeys(self._blank, np.full(len(sample.weights), None)) | {
                "weight": sample.weights.astype(np.int64)
            }
            yield RowBlock({name: piece[name] for name in self.columns})


def _type_of(measure: Measure) -> type:
    return str if measure.words else int if measure.denominator == 1 else float


def _typed(measure: Measure, values: Floats) -> NDArray[Any]:
    if measure.words:
        return np.array(measure.words, object)[values.astype(np.intp)]
    return values.astype(np.int64) if measure.denominator == 1 else values


@listing_parts
def deals(
    hand: Cards | None = None,
    *,
    of: str | Sequence[str] | None = None,
    choose: str | int | None = None,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
    **parts: Unpack[PartKeywords],
) -> "pd.DataFrame":
    """Play deals out, and return a row for each. The keywords are the flags of `cbsim deals`.

    Each expression in `of` adds a column. Weigh the rows by the column `weight` when you average them.
    """
    import pandas as pd

    settings = {"me": me, "opponents": opponents, "deals": deals, "seed": seed, "threads": threads}
    table = DealRows(
        read_source(hand, game=game, rules=rules, rule=rule, choose=choose, **settings, **parts), of
    )
    pieces = list(table.pieces(progress))
    return pd.DataFrame({name: np.concatenate([piece[name] for piece in pieces]) for name in table.columns})
