"""The kind `holdings`: the tricks that a holding such as Kxx takes, in spades and in a side suit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.dealing import Recipe, new_recipe
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.plumbing.statistics import Moments
from cbsim.present.charts import BLUE, ORANGE, Chart, new_figure, tidy
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import SMALL_CARDS, SUIT_MASK, SUIT_SHIFT, SUITS, Hand
from cbsim.rules.ranking import TRUMP
from cbsim.studies.kinds.means import means_by, sum_columns
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, Texts, Work, for_first_hand

_USUAL_HOLDINGS = "void x xx xxx xxxx xxxxx xxxxxx Jxxx Qx Qxx QJx K Kx Kxx KQ KQx A Ax Axx AQx AK AKx AKQ"
_SUITS = {"spades": "S", "side": "H"}  # the side suits are all alike, so hearts stand for them
# Extra rows of the table. The "fourth spade" is what xxxx takes beyond xxx, and so on.
_EXTRA_SPADES = {"fourth spade": 4, "fifth spade": 5, "sixth spade": 6}
_FIGURES = ("tricks", "ruffs", "top_card")  # the last is the chance that the highest card wins a trick


@dataclass(frozen=True, kw_only=True)
class Holdings(ChartStudy):
    """Deals are played through, with the holding as one whole suit and the rest of the hand at random."""

    kind = "holdings"
    default_deals = 20_000
    only_for = "callbreak"

    holdings: Texts = ()

    def jobs(self) -> Iterator[Work]:
        for label, written in product(_SUITS, self.holdings or _USUAL_HOLDINGS.split()):
            holding = _read_holding(written, _SUITS[label])
            for block in blocks(self.deals, 4 * BLOCK_SIZE):
                yield partial(self._play, label, written, holding, block)

    def _play(self, label: str, written: str, holding: Hand, block: Block) -> Rows:
        """Return one row with the sums of each figure over a block of deals."""
        suit = _SUITS[label]
        try:
            batch = self.play_block(_recipe(self.game, holding, suit), block)
        except InputError:  # the rules would redeal every such hand
            return []
        slot = SUITS.index(suit)  # the kernel's index for the suit, given that spades are trumps
        held = batch.of_asking_seat(batch.hands)[:, slot]
        won = held & batch.winners[:, slot]
        ruffs = np.zeros(batch.size, int) if slot == TRUMP else _winning_ruffs(self.game, batch, slot)
        top_card_won = won > (held ^ won)  # of two bit masks, the one with the highest card is greater
        by_deal = zip(_FIGURES, (np.bitwise_count(won) + ruffs, ruffs, top_card_won), strict=True)
        sums = sum_columns({figure: Moments.of(values, np.ones(batch.size)) for figure, values in by_deal})
        return [{"suit": label, "holding": written, "deals": batch.size, **sums}]

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        means = means_by(rows, ["suit", "holding"], _FIGURES).replace(math.inf, math.nan)
        table: list[Any] = means.reset_index().to_dict("records")
        in_spades = {row["holding"]: row for row in table if row["suit"] == "spades"}
        for name, length in _EXTRA_SPADES.items():
            longer, shorter = in_spades.get("x" * length), in_spades.get("x" * (length - 1))
            if longer and shorter:
                row = {"suit": "spades", "holding": name, "deals": longer["deals"]}
                row["tricks"] = longer["tricks"] - shorter["tricks"]
                row["tricks_stderr"] = math.hypot(longer["tricks_stderr"], shorter["tricks_stderr"])
                table.append(row)
        return pd.DataFrame(table)

    def chart(self, table: pd.DataFrame) -> Chart:
        holdings = list(dict.fromkeys(table["holding"]))
        note = (
            "The holding is the whole suit, and the rest of the hand is random; x is two to nine. "
            "A ruff counts here for the suit ruffed, and also for spades. "
        )
        figure = new_figure(
            9.5,
            0.25 * len(holdings) + 2.2,
            "The tricks that a holding takes",
            note + method_note(self, "deals each"),
        )
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        for axes, (suit, title) in zip(
            panels, {"spades": "In spades", "side": "In a side suit"}.items(), strict=True
        ):
            rows = table[table["suit"] == suit]
            places = [holdings.index(holding) for holding in rows["holding"]]
            ruffs = rows["ruffs"].fillna(0)
            axes.barh(places, rows["tricks"] - ruffs, color=BLUE, label="With its own cards")
            errors = rows["tricks_stderr"].fillna(0)
            bars = axes.barh(
                places,
                ruffs,
                left=rows["tricks"] - ruffs,
                xerr=errors,
                color=ORANGE,
                hatch="///",
                label="By ruffing",
            )
            axes.bar_label(bars, rows["tricks"].map("{:z.2f}".format), padding=3, fontsize=8)
            tidy(axes, "Tricks, ± one standard error", title=title, grid="x")
        panels[0].set_yticks(range(len(holdings)), holdings)
        panels[0].set(
            ylabel="Holding", ylim=(len(holdings) - 0.4, -0.6), xlim=(0, 1.15 * table["tricks"].max() + 0.1)
        )
        figure.legend(
            *panels[1].get_legend_handles_labels(), loc="outside upper right", frameon=False, fontsize=8
        )
        return figure


def _read_holding(written: str, suit: str) -> Hand:
    hand = read_hand(f"{suit}:{'-' if written.lower() == 'void' else written}")
    if hand.open_ended or len(hand) != len(hand.ranks(suit)):
        raise InputError(f"a holding is the ranks of one suit, such as Kxx or void, not {written!r}.")
    return hand


def _recipe(game: Game, holding: Hand, suit: str) -> Recipe:
    """Return a recipe for hands that have exactly this holding in one suit."""
    pack, hand_size = game.rules.pack, game.rules.trick_rules.hand_size
    named = pack.mask_of(holding.cards)
    piles = [SMALL_CARDS & SUIT_MASK[suit] & ~named, pack.whole & ~SUIT_MASK[suit]]
    split = [for_first_hand(game, len(holding.small)), for_first_hand(game, hand_size - len(holding))]
    return new_recipe(hand_size, for_first_hand(game, named), piles, [(split, 1)])


def _winning_ruffs(game: Game, batch: DealBatch, slot: int) -> NDArray[np.int64]:
    """Count, in each deal, the tricks led in this side suit that the study's player won by ruffing."""
    seats, hand_size = game.rules.seating.size, game.rules.trick_rules.hand_size
    # [deal, trick, turn]. A card's code has its suit's slot above SUIT_SHIFT, and a bit for its rank below.
    codes = batch.played[:, : seats * hand_size].reshape(batch.size, hand_size, seats)
    slots = codes >> SUIT_SHIFT
    is_our_winning_trump = (slots == TRUMP) & ((codes & batch.winners[:, TRUMP, None, None]) != 0)
    return np.asarray(((slots[:, :, :1] == slot) & is_our_winning_trump).sum(axis=(1, 2)))
