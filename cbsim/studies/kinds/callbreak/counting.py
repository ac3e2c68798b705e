"""A counting rule for use at the table, fitted on half of a sample of hands and measured on the other."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from cbsim.errors import InputError
from cbsim.formats.cards import read_hand
from cbsim.rules.cards import SUITS, Hand
from cbsim.studies.kinds.base import Job, Study, StudyKind
from cbsim.studies.kinds.callbreak.sample import sample_jobs

_QUARTER = 0.25  # a player can add quarters
_SMALLEST_SAMPLE = 20


def items_in(hand: Hand) -> dict[str, int]:
    """Return how many times each line of the rule applies."""
    spades, sides = hand.ranks("S"), [hand.ranks(suit) for suit in SUITS[1:]]
    shortness = sum(max(3 - len(suit), 0) for suit in sides)
    return {
        "Start with": 1,
        "Each spade": len(spades),
        "More for each spade after the third": max(len(spades) - 3, 0),
        "More for the ace or king of spades, each": sum(rank in "AK" for rank in spades),
        "More for the queen of spades": int("Q" in spades),
        "More for the jack or ten of spades, each": sum(rank in "JT" for rank in spades),
        "Each side ace": sum("A" in suit for suit in sides),
        "Each side king in a suit of two to four cards": sum(
            "K" in suit and 2 <= len(suit) <= 4 for suit in sides
        ),
        "Any other side king": sum("K" in suit and not 2 <= len(suit) <= 4 for suit in sides),
        "Each side queen in a suit of two to four cards": sum(
            "Q" in suit and 2 <= len(suit) <= 4 for suit in sides
        ),
        "Each card by which a side suit is short of three, up to your number of spades": min(
            shortness, len(spades)
        ),
    }


def _losses(counts: np.ndarray, losses: pd.DataFrame) -> np.ndarray:
    """Return what each hand loses by calling its count, rounded down."""
    calls = np.floor(counts).astype(int).clip(losses.columns.min(), losses.columns.max())
    return np.array(losses.to_numpy()[np.arange(len(calls)), calls - losses.columns.min()])


def _fit(items: np.ndarray, tricks: np.ndarray, losses: pd.DataFrame) -> np.ndarray:
    """Start from the tricks that each item takes, then nudge pairs of figures while the loss falls."""
    worth = np.round(np.linalg.lstsq(items, tricks)[0] / _QUARTER) * _QUARTER
    one_changed = [sign * _QUARTER * unit for unit in np.eye(len(worth)) for sign in (-1, 0, 1)]
    nudges = np.unique([one + other for one, other in product(one_changed, repeat=2)], axis=0)

    def total_loss(figures: np.ndarray) -> float:
        return float(_losses(items @ figures, losses).sum())

    while True:
        nudged = min(worth + nudges, key=total_loss)
        if total_loss(nudged) >= total_loss(worth):
            return np.array(worth)
        worth = nudged


def _table(study: Study, advice: pd.DataFrame) -> pd.DataFrame:
    losses = advice.pivot_table("loss", "number", "call")  # [hand, call]
    best = advice.drop_duplicates("number")
    hands = list(map(read_hand, best["hand"]))
    items = pd.DataFrame(map(items_in, hands))
    fit, test = slice(0, None, 2), slice(1, None, 2)
    worth = _fit(items.to_numpy()[fit], best["tricks"].to_numpy()[fit], losses.iloc[fit])
    tops = np.array([sum(card[0] in "AK" for card in hand.cards) for hand in hands])
    long_spades = items["More for each spade after the third"].to_numpy()
    counts = {
        "This rule": items.to_numpy() @ worth,
        "Aces and kings": tops,
        "Aces, kings and each spade after the third": tops + long_spades,
    }
    lost = {name: pd.Series(_losses(count[test], losses.iloc[test])) for name, count in counts.items()}
    rows = [
        {"part": "rule", "item": item, "tricks": tricks}
        for item, tricks in zip(items, worth + 0.0, strict=True)  # adding 0.0 turns -0.0 into 0.0
    ]
    for name, loss in lost.items():
        extra = loss - lost["This rule"]
        figures = {
            "loss": loss.mean(),
            "loss_stderr": loss.sem(),
            "extra_loss": extra.mean(),
            "extra_loss_stderr": extra.sem(),
        }
        rows.append(
            {
                "part": "test",
                "item": name,
                "hands": len(loss),
                "best_call_found": (loss == 0).mean(),
                **figures,
            }
        )
    return pd.DataFrame(rows)


def _jobs(study: Study) -> Iterator[Job]:
    if study.sample < _SMALLEST_SAMPLE:
        raise InputError(f"a counting rule needs a sample of at least {_SMALLEST_SAMPLE} hands.")
    return sample_jobs(study)


KIND = StudyKind(_jobs, 1000, ("sample",), _table, "callbreak")
