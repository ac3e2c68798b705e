"""The kind `holdings`: the tricks that a holding such as Kxx takes, in trumps and in a side suit."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbsim.errors import InputError, NoDealFits
from cbsim.expressions.syntax import all_conditions
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.plumbing.statistics import Moments
from cbsim.present.charts import BLUE, ORANGE, Chart, new_figure, tidy
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import SUIT_NAMES, SUIT_SHIFT, WHOLE_SUIT, Card, suit_of
from cbsim.rules.ranking import TRUMP, Ranking
from cbsim.studies.kinds.means import means_by, sum_columns
from cbsim.studies.kinds.rules_of_thumb import rules_of_thumb
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, StudyOfAPosition, Texts, Work
from cbsim.words import listed, quoted

_SIDE = "side"
# Extra rows of the table. The fourth trump is what xxxx takes beyond xxx, and so on.
_EXTRA_TRUMPS = {"fourth": 4, "fifth": 5, "sixth": 6}
# `top_card` is the chance that the highest card wins a trick.
_FIGURES = "tricks", "ruffs", "top_card", "score"
_FEWEST_DEALS_CHARTED = 200  # which leaves off a holding that the players nearly always make trumps
_BOWERS = "RL"  # how a holding of trumps names Euchre's two jacks


class _Suit(NamedTuple):
    """A suit in which holdings are tried."""

    label: str
    letter: str
    ranking: Ranking
    condition: str | None  # that makes the deal's trump the ranking's


def _suits_of(game: Game, turned: Card | None) -> list[_Suit]:
    """Return trumps, or the suits with penalty cards, and one side suit that stands for the rest."""
    rules, trump = game.rules, game.vocabulary.trump_in_play()
    if not trump.exists:
        letters = {"spades": "S", "hearts": "H", _SIDE: "C"} if rules.trick_rules.has_points else {_SIDE: "S"}
        return [
            _Suit(label, letter, rules.ranking(rules.spec.suit_in_slot_0), None)
            for label, letter in letters.items()
        ]
    is_fixed = trump.suit.is_constant
    letter = suit_of(turned) if turned else list(SUIT_NAMES)[trump.suit.low]
    ranking, condition = rules.ranking(letter), None if is_fixed else f'trump == "{letter}"'
    side = next(suit_of(card) for card, code in ranking.code.items() if code >> SUIT_SHIFT == 1)
    return [
        _Suit(SUIT_NAMES[letter] if is_fixed else "trumps", letter, ranking, condition),
        _Suit(_SIDE, side, ranking, condition),
    ]


def _read_holding(written: str, suit: _Suit) -> tuple[list[Card], int] | None:
    """Return a holding's named cards and its number of x's, or None if it has a bower outside trumps."""
    ranking, text = suit.ranking, "" if written.lower() == "void" else written.upper()
    cards = sorted(ranking.of_suit[suit.letter], key=ranking.height.__getitem__, reverse=True)
    has_bowers = len(ranking.of_suit[ranking.trump]) > len(ranking.pack.ranks)
    if has_bowers and suit.letter != ranking.trump and set(text) & set(_BOWERS):
        return None
    bowers = [card for card, name in zip(cards, _BOWERS, strict=False) if has_bowers and name in text]
    ranks = "".join(letter for letter in text if letter != "X" and not (has_bowers and letter in _BOWERS))
    with suppress(InputError):
        hand = read_hand(f"{suit.letter}:{ranks or '-'}", ranking.pack)
        if hand.exact and len(hand) == len(hand.ranks(suit.letter)):
            return [*bowers, *hand.cards], text.count("X")
    raise InputError(f"a holding is the ranks of one suit, such as Kxx or void, not {quoted(written)}.")


def _condition(suit: _Suit, named: list[Card], small: int) -> str:
    """Return the condition that a hand has just this holding in a suit."""
    pack, cards = suit.ranking.pack, suit.ranking.pack.in_order(suit.ranking.of_suit[suit.letter])
    larger = [card for card in cards if card[0] not in pack.small_ranks]
    length = f'count("{" ".join(cards)}") == {len(named) + small}'
    honours = f'count("{" ".join(larger)}") == {sum(card in larger for card in named)}'
    return str(
        all_conditions(length, honours, f'"{" ".join(named)}" in me' if named else None, suit.condition)
    )


@dataclass(frozen=True, kw_only=True)
class Holdings(StudyOfAPosition, ChartStudy):
    """Deals are played through, with the holding as one whole suit and the rest of the hand at random."""

    kind = "holdings"
    default_deals = 20_000

    holdings: Texts = ()

    def jobs(self) -> Iterator[Work]:
        source = self.source()
        if not (holdings := self.holdings or rules_of_thumb(self.game).holdings):
            raise InputError('a study of kind holdings needs some, such as holdings = ["Kxx", "void"].')
        for suit, written in product(_suits_of(source.game, source.position.turned), holdings):
            if holding := _read_holding(written, suit):
                for block in blocks(self.deals, 4 * BLOCK_SIZE):
                    yield partial(self._play, suit, written, *holding, block)

    def _play(self, suit: _Suit, written: str, named: list[Card], small: int, block: Block) -> Rows:
        """Return one row with the sums of each figure over a block of deals."""
        try:
            source = self.source(_condition(suit, named, small))
            batch, sample = source.finished(block)
        except NoDealFits:  # the pack has no such holding, or the rules would redeal every one
            return []
        rules, code = source.game.rules, suit.ranking.code
        slot = code["A" + suit.letter] >> SUIT_SHIFT
        held, won = batch.of_asking_seat(batch.hands)[:, slot], batch.winners[:, slot]
        can_ruff = slot != TRUMP and source.game.vocabulary.trump_in_play().exists
        ruffs = _winning_ruffs(source.game, batch, slot) if can_ruff else np.zeros(batch.size, int)
        # Of two bit masks, the one with the highest card is greater. A pass may have changed the small cards.
        top_card_won = (
            (won & max(code[card] & WHOLE_SUIT for card in named)) != 0 if named else won > (held ^ won)
        )
        scores = batch.of_asking_seat(batch.scores) / rules.scoring.unit
        by_deal = zip(_FIGURES, (np.bitwise_count(won) + ruffs, ruffs, top_card_won, scores), strict=True)
        fits = sample.weights > 0  # where the players choose trump, they may have chosen another
        sums = sum_columns({figure: Moments.of(values[fits], fits[fits]) for figure, values in by_deal})
        return (
            [{"suit": suit.label, "holding": written, "deals": int(fits.sum()), **sums}] if fits.any() else []
        )

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        means = means_by(rows, ["suit", "holding"], _FIGURES).replace(math.inf, math.nan)
        table: list[Any] = means.reset_index().to_dict("records")
        trumps = table[0]["suit"] if self.game.spec.has_trumps and table[0]["suit"] != _SIDE else ""
        in_trumps = {row["holding"]: row for row in table if row["suit"] == trumps}
        for place, length in _EXTRA_TRUMPS.items():
            longer, shorter = in_trumps.get("x" * length), in_trumps.get("x" * (length - 1))
            if longer and shorter:
                row = {"suit": trumps, "holding": f"{place} {trumps[:-1]}", "deals": longer["deals"]}
                row["tricks"] = longer["tricks"] - shorter["tricks"]
                row["tricks_stderr"] = math.hypot(longer["tricks_stderr"], shorter["tricks_stderr"])
                table.append(row)
        return pd.DataFrame(table)

    def chart(self, table: pd.DataFrame) -> Chart:
        holdings, suits = (list(dict.fromkeys(table[name])) for name in ("holding", "suit"))
        by_score, has_ruffs = self.game.rules.trick_rules.low_wins, bool(table["ruffs"].max() > 0)
        figure_name = "score" if by_score else "tricks"
        small = self.game.rules.pack.small_ranks
        note = "The holding is the whole suit as dealt, and the rest of the hand is random; "
        note += "x is two to nine. " if len(small) > 2 else f"x is {listed(small, 'or')}. "
        if self.game.vocabulary.makes_trump:
            note += "Trumps are the suit that the players made. Cards that are taken in count too. "
        note += "".join(f"{name.capitalize()} {value}. " for name, value in self.position)
        note += f"A ruff counts here for the suit ruffed, and also for {suits[0]}. " * has_ruffs
        title = "The score of a hand with each holding" if by_score else "The tricks that a holding takes"
        figure = new_figure(
            9.5, 0.25 * len(holdings) + 2.2, title, note + method_note(self, "deals tried for each")
        )
        fewest_deals = min(_FEWEST_DEALS_CHARTED, table["deals"].max() / 4)
        panels = figure.subplots(1, len(suits), sharex=True, sharey=True, squeeze=False)[0]
        for axes, suit in zip(panels, suits, strict=True):
            rows = table[(table["suit"] == suit) & (table["deals"] >= fewest_deals)]
            places, ruffs = [holdings.index(holding) for holding in rows["holding"]], rows["ruffs"].fillna(0)
            values, errors = rows[figure_name], rows[f"{figure_name}_stderr"].fillna(0)
            axes.barh(places, values - ruffs, color=BLUE, label="With its own cards")
            bars = axes.barh(
                places, ruffs, left=values - ruffs, xerr=errors, color=ORANGE, hatch="///", label="By ruffing"
            )
            axes.bar_label(bars, values.map("{:z.2f}".format), padding=3, fontsize=8)
            side = "a side suit" if has_ruffs else "another suit" if len(suits) > 1 else "any suit"
            where = f"In {side if suit == _SIDE else suit}"
            tidy(axes, f"{figure_name.capitalize()}, ± one standard error", title=where, grid="x")
        panels[0].set_yticks(range(len(holdings)), holdings, parse_math=False)
        extent = min(1.15 * table[figure_name].min(), 0), 1.15 * table[figure_name].max() + 0.1
        panels[0].set(ylabel="Holding", ylim=(len(holdings) - 0.4, -0.6), xlim=extent)
        if has_ruffs:
            figure.legend(
                *panels[-1].get_legend_handles_labels(), loc="outside upper right", frameon=False, fontsize=8
            )
        return figure


def _winning_ruffs(game: Game, batch: DealBatch, slot: int) -> NDArray[np.int64]:
    """Count, in each deal, the tricks led in this side suit that the study's player won by ruffing."""
    seats, hand_size = game.rules.seating.size, game.rules.trick_rules.hand_size
    # [deal, trick, turn]. A card's code has its suit's slot above SUIT_SHIFT, and a bit for its rank below.
    codes = batch.played[:, : seats * hand_size].reshape(batch.size, hand_size, seats)
    led = codes[:, :, 0] >> SUIT_SHIFT
    # Trumps beat the suit led, which beats the rest. Of two equal cards, the first wins.
    heights = (codes & WHOLE_SUIT).astype(np.int32)
    trumps = np.where(codes >> SUIT_SHIFT == TRUMP, heights << SUIT_SHIFT, 0)
    winning_places = np.maximum(trumps, np.where(codes >> SUIT_SHIFT == led[:, :, None], heights, 0)).argmax(
        axis=2
    )
    winners = (batch.opening_leaders[:, None] + winning_places.cumsum(axis=1)) % seats
    return np.asarray(
        ((led == slot) & trumps.any(axis=2) & (winners == batch.asking_seats[:, None])).sum(axis=1)
    )
