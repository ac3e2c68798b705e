"""The tricks that a holding takes, in spades and in a side suit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cbsim.cards import FULL_PACK, SEATS, SMALL_CARDS, SUIT_MASK, SUITS, Hand
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.pool import BLOCK, blocks
from cbsim.engine.rules import TRUMP
from cbsim.errors import InputError
from cbsim.notation.cards import read_hand
from cbsim.studies.kinds.base import Job, Kind, Rows, Study, mean_and_error
from cbsim.studies.kinds.selfplay import watched, watched_deals

USUAL = "void x xx xxx xxxx xxxxx xxxxxx Jxxx Qx Qxx QJx K Kx Kxx KQ KQx A Ax Axx AQx AK AKx AKQ"
PLACES = {"spades": "S", "side": "H"}
# Each of these is the step from one run of small spades to the next.
EXTRA_SPADES = {"fourth spade": 4, "fifth spade": 5, "sixth spade": 6}
MEASURES = ("tricks", "ruffs", "top_card")


def _holding(written: str, suit: str) -> Hand:
    return read_hand(f"{suit}:{'-' if written.lower() == 'void' else written}")


def _jobs(study: Study) -> Iterator[Job]:
    for place, suit in PLACES.items():
        for written in study.holdings or USUAL.split():
            if (hand := _holding(written, suit)).open_ended or len(hand) != len(hand.ranks(suit)):
                raise InputError(f"a holding is the ranks of one suit, such as Kxx or void, not {written!r}.")
            yield from (
                partial(_play, study, place, written, block) for block in blocks(study.deals, size=4 * BLOCK)
            )


def _play(study: Study, place: str, written: str, block: tuple[int, int]) -> Rows:
    suit, size, number = PLACES[place], study.games[0].trick_rules.tricks, block[1]
    hand, slot = _holding(written, suit), SUITS.index(suit)
    named = FULL_PACK.mask_of(hand.cards)
    piles = [SMALL_CARDS & SUIT_MASK[suit] & ~named, FULL_PACK.whole & ~SUIT_MASK[suit]]
    split = [(len(hand.small), 0, 0, 0), (size - len(hand), 0, 0, 0)]
    try:
        deals = watched_deals(study, dealing(size, (named, 0, 0, 0), piles, [(split, 1)]), block)
    except InputError:  # the rules would deal every such hand again
        return []
    held, trumps = (watched(deals, rows.HAND + each, number, 4) for each in (slot, TRUMP))
    winners = rows.rows_of(deals, rows.WINNERS)[:, :number]
    played = rows.rows_of(deals, rows.PLAYED, SEATS * size)[:, :number].reshape(size, SEATS, number)
    suits = played >> rows.SUIT_SHIFT
    ruffed = (
        (suits[:, :1] == slot) & (suits == TRUMP) & (played & trumps & winners[TRUMP] != 0) & (slot != TRUMP)
    )
    ruffs, won = ruffed.sum(axis=(0, 1)), held & winners[slot]
    top_card = won > held ^ won  # the highest card is among those that won
    row = {"suit": place, "holding": written, "deals": number}
    for name, values in zip(MEASURES, (np.bitwise_count(won) + ruffs, ruffs, top_card), strict=True):
        row |= {name: int(values.sum()), f"{name}_squares": int((values.astype(int) ** 2).sum())}
    return [row]


def _table(study: Study, played: pd.DataFrame) -> pd.DataFrame:
    sums = played.groupby(["suit", "holding"], sort=False).sum()
    table = sums[["deals"]].copy()
    for name in MEASURES:
        table[name], table[f"{name}_stderr"] = mean_and_error(
            sums["deals"], sums[name], sums[f"{name}_squares"]
        )
    records = table.reset_index().to_dict("records")
    spades = {row["holding"]: row for row in records if row["suit"] == "spades"}
    for name, length in EXTRA_SPADES.items():
        if (longer := spades.get("x" * length)) and (shorter := spades.get("x" * (length - 1))):
            step, error = (
                longer["tricks"] - shorter["tricks"],
                np.hypot(longer["tricks_stderr"], shorter["tricks_stderr"]),
            )
            records.append(
                {
                    "suit": "spades",
                    "holding": name,
                    "deals": longer["deals"],
                    "tricks": step,
                    "tricks_stderr": error,
                }
            )
    return pd.DataFrame(records)


KIND = Kind(_jobs, _table, 20_000, (), ("holdings",), "callbreak")
