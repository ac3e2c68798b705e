"""The kind `counting`: a rule for counting a hand's tricks at the table, and what it loses against advice.

The rule gives each item of a hand, such as a side ace, a worth in quarters of a trick. A player adds these up
and rounds down. The worths are fitted on half of a sample of hands, and the rule is measured on the other
half.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from cbsim.errors import InputError
from cbsim.present.document import Document
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import SUITS, Hand
from cbsim.studies.kinds.callbreak.best_calls import StudyOfASample
from cbsim.studies.kinds.sections import method_note, table_section
from cbsim.studies.kinds.study import Work

_QUARTER = 0.25  # every worth is a multiple of this, so that a player can add them up in their head
_SMALLEST_SAMPLE = 20


def items_in(hand: Hand) -> dict[str, int]:
    """Return how many times each item of the rule applies to a hand."""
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
    """Return what each hand loses by calling its count, rounded down. `losses` is by [hand, call]."""
    calls = np.floor(counts).astype(int).clip(losses.columns.min(), losses.columns.max())
    return np.array(losses.to_numpy()[np.arange(len(calls)), calls - losses.columns.min()])


def _fit(items: np.ndarray, tricks: np.ndarray, losses: pd.DataFrame) -> np.ndarray:
    """Return each item's worth. `items` is by [hand, item].

    We start from a least-squares fit to the tricks taken. Then we change one or two worths at a time by a
    quarter, for as long as that lowers the total loss.
    """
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


class Counting(StudyOfASample):
    """The table has two parts: a row for each item of the rule, and a row for each way of counting tested."""

    kind = "counting"

    def jobs(self) -> Iterator[Work]:
        if self.sample < _SMALLEST_SAMPLE:
            raise InputError(f"a counting rule needs a sample of at least {_SMALLEST_SAMPLE} hands.")
        return super().jobs()

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        losses = rows.pivot_table("loss", "number", "call")  # [hand, call]
        best = rows.drop_duplicates("number")
        hands = list(map(read_hand, best["hand"]))
        items = pd.DataFrame(map(items_in, hands))
        # Alternate hands are used to fit the rule and to test it.
        fit, test = slice(0, None, 2), slice(1, None, 2)
        worth = _fit(items.to_numpy()[fit], best["tricks"].to_numpy()[fit], losses.iloc[fit])
        aces_and_kings = np.array([sum(card[0] in "AK" for card in hand.cards) for hand in hands])
        long_spades = items["More for each spade after the third"].to_numpy()
        counts = {
            "This rule": items.to_numpy() @ worth,
            "Aces and kings": aces_and_kings,
            "Aces, kings and each spade after the third": aces_and_kings + long_spades,
        }
        lost = {name: pd.Series(_losses(count[test], losses.iloc[test])) for name, count in counts.items()}
        table = [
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
            table.append(
                {
                    "part": "test",
                    "item": name,
                    "hands": len(loss),
                    "best_call_found": (loss == 0).mean(),
                    **figures,
                }
            )
        return pd.DataFrame(table)

    def section(self, table: pd.DataFrame) -> Document:
        rule = table[(table["part"] == "rule") & (table["tricks"] != 0)]
        test = table[table["part"] == "test"]
        document = Document()
        document.say("Add these up, round down, and call that, or the nearest legal call.")
        document.extend(table_section(rule, {"item": "Count", "tricks": "Tricks"}))
        document.say(
            f"Measured on {test['hands'].iloc[0]:,.0f} hands that were not used to fit it.",
            method_note(self, "deals a call"),
        )
        headings = {
            "item": "Way of counting",
            "loss": "Loss against full advice, a deal",
            "extra_loss": "Loss against this rule",
            "best_call_found": "Finds the best call",
        }
        document.extend(table_section(test, headings, percentages=["best_call_found"]))
        return document
