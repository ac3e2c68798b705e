"""The tricks that a holding takes, in spades and in a side suit."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.formats.cards import read_hand
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.dealing import Recipe, new_recipe
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.plumbing.statistics import Moments
from cbsim.rules.cards import FULL_PACK, SEATS, SMALL_CARDS, SUIT_MASK, SUIT_SHIFT, SUITS, Hand
from cbsim.rules.ranking import TRUMP
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind
from cbsim.studies.kinds.callbreak.playing import play_block

_USUAL = "void x xx xxx xxxx xxxxx xxxxxx Jxxx Qx Qxx QJx K Kx Kxx KQ KQx A Ax Axx AQx AK AKx AKQ"
_SUITS = {"spades": "S", "side": "H"}
# Each of these is the step up to a run of so many small spades, from one shorter.
_EXTRA_SPADES = {"fourth spade": 4, "fifth spade": 5, "sixth spade": 6}
_FIGURES = ("tricks", "ruffs", "top_card")


def _read_holding(written: str, suit: str) -> Hand:
    hand = read_hand(f"{suit}:{'-' if written.lower() == 'void' else written}")
    if hand.open_ended or len(hand) != len(hand.ranks(suit)):
        raise InputError(f"a holding is the ranks of one suit, such as Kxx or void, not {written!r}.")
    return hand


def _jobs(study: Study) -> Iterator[Job]:
    for label, written in product(_SUITS, study.holdings or _USUAL.split()):
        holding = _read_holding(written, _SUITS[label])
        for block in blocks(study.deals, 4 * BLOCK_SIZE):
            yield partial(_play, study, label, written, holding, block)


def _recipe(holding: Hand, suit: str, hand_size: int) -> Recipe:
    """Return a recipe for hands with just this holding in one suit."""
    named = FULL_PACK.mask_of(holding.cards)
    piles = [SMALL_CARDS & SUIT_MASK[suit] & ~named, FULL_PACK.whole & ~SUIT_MASK[suit]]
    split = [(len(holding.small), 0, 0, 0), (hand_size - len(holding), 0, 0, 0)]
    return new_recipe(hand_size, (named, 0, 0, 0), piles, [(split, 1)])


def _play(study: Study, label: str, written: str, holding: Hand, block: Block) -> JobRows:
    suit, hand_size = _SUITS[label], study.game.rules.trick_rules.hand_size
    try:
        batch = play_block(study, _recipe(holding, suit, hand_size), block)
    except InputError:  # the rules would deal every such hand again
        return []
    slot = SUITS.index(suit)  # spades are trumps, so each suit's slot is its own number
    held = batch.of_asking_seat(batch.hands)[:, slot]
    won = held & batch.winners[:, slot]
    ruffs = np.zeros(batch.size, int) if slot == TRUMP else _winning_ruffs(batch, slot, hand_size)
    top_card_won = won > (held ^ won)
    row = {"suit": label, "holding": written, "deals": batch.size}
    for figure, values in zip(_FIGURES, (np.bitwise_count(won) + ruffs, ruffs, top_card_won), strict=True):
        row |= {figure: int(values.sum()), f"{figure}_squares": int((values.astype(int) ** 2).sum())}
    return [row]


def _winning_ruffs(batch: DealBatch, slot: int, hand_size: int) -> NDArray[np.int64]:
    """Count, in each deal, the tricks led from this slot that the asking seat won with a trump."""
    codes = batch.played[:, : SEATS * hand_size].reshape(batch.size, hand_size, SEATS)
    slots = codes >> SUIT_SHIFT
    is_our_winning_trump = (slots == TRUMP) & ((codes & batch.winners[:, TRUMP, None, None]) != 0)
    return np.asarray(((slots[:, :, :1] == slot) & is_our_winning_trump).sum(axis=(1, 2)))


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    table = []
    for sums in rows.groupby(["suit", "holding"], sort=False).sum().reset_index().to_dict("records"):
        row = {name: sums[name] for name in ("suit", "holding", "deals")}
        for figure in _FIGURES:
            mean, stderr = Moments.unweighted(
                sums["deals"], sums[figure], sums[f"{figure}_squares"]
            ).estimate()
            row |= {figure: mean, f"{figure}_stderr": stderr if math.isfinite(stderr) else math.nan}
        table.append(row)
    in_spades = {row["holding"]: row for row in table if row["suit"] == "spades"}
    for name, length in _EXTRA_SPADES.items():
        longer, shorter = in_spades.get("x" * length), in_spades.get("x" * (length - 1))
        if longer and shorter:
            step = {
                "tricks": longer["tricks"] - shorter["tricks"],
                "tricks_stderr": math.hypot(longer["tricks_stderr"], shorter["tricks_stderr"]),
            }
            table.append({"suit": "spades", "holding": name, "deals": longer["deals"], **step})
    return pd.DataFrame(table)


KIND = StudyKind(_jobs, 20_000, ("holdings",), _table, "callbreak")
