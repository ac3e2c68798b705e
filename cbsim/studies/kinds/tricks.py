"""The kind `tricks`: the chance of taking each number of tricks, by call, by seat and by trumps held."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from cbsim.expressions.questions import Measures
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.present.charts import Chart, new_figure
from cbsim.rules.cards import SUIT_NAMES
from cbsim.studies.kinds.charts import draw_grid
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, StudyOfAPosition, Work

_FEWEST_DEALS_CHARTED = 200  # a call or a length that is rarer than this is left off the chart


@dataclass(frozen=True, kw_only=True)
class Tricks(StudyOfAPosition, ChartStudy):
    """Plays random deals to the end, and counts the tricks that the study's player takes.

    In the table, `by` is a name such as "call", "seat" or "spades", and `value` is that name's value.
    """

    kind = "tricks"
    default_deals = 1_000_000
    random_columns = ("by", "value", "tricks", "deals")

    @property
    def _labels(self) -> dict[str, str]:
        """The names by which to group the deals, each with the words for it."""
        spec, trump = self.game.spec, self.game.vocabulary.trump_in_play()
        suit = (
            SUIT_NAMES[spec.suit_in_slot_0]
            if trump.suit.is_constant and "turned" not in spec.parts
            else "trumps"
        )
        calls = {"call": spec.first_decision.capitalize()} if spec.bids_tricks else {}
        makers = {"maker": "Made trump (1) or not (0)"} if self.game.vocabulary.makes_trump else {}
        return calls | makers | {"seat": "Seat", suit: f"{suit.capitalize()} held"}

    def jobs(self) -> Iterator[Work]:
        self.source()  # so that a bad position is refused now
        return (partial(self._play, block) for block in blocks(self.deals, 8 * BLOCK_SIZE))

    def _play(self, block: Block) -> Rows:
        source = self.source()
        sample = source.sample(Measures.of(["tricks", *self._labels], source.scope).values, True, [block])
        tricks, *groupings = sample.values.astype(int).repeat(sample.weights, axis=1)
        rows: Rows = []
        for by, values in zip(self._labels, groupings, strict=True):
            pairs, counts = np.unique(np.stack([values, tricks], axis=1), axis=0, return_counts=True)
            for (value, taken), deals in zip(pairs.tolist(), counts.tolist(), strict=True):
                rows.append({"by": by, "value": value, "tricks": taken, "deals": deals})
        return rows

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        table = rows.groupby(["by", "value", "tricks"]).sum().reset_index()
        deals = table.groupby(["by", "value"])["deals"].transform("sum")
        chance = table["deals"] / deals
        return table.assign(chance=chance, chance_stderr=(chance * (1 - chance) / deals) ** 0.5)

    def chart(self, table: pd.DataFrame) -> Chart:
        note = f"Each column adds up to 100%. Blank is under 0.5%. {method_note(self, 'deals')}"
        figure = new_figure(11, 5.2, "The chance of taking each number of tricks, in percent", note)
        for place, (by, label) in enumerate(self._labels.items(), 1):
            rows = table[table["by"] == by]
            fewest_deals = min(_FEWEST_DEALS_CHARTED, rows["deals"].max())
            grid = (
                rows[rows.groupby("value")["deals"].transform("sum") >= fewest_deals]
                .pivot_table("chance", "tricks", "value")
                .reindex(range(self.source().game.rules.trick_rules.hand_size + 1))
                .rename_axis(index="Tricks taken", columns=label)
            )
            percentages = grid.map(lambda chance: f"{100 * chance:.0f}")
            draw_grid(figure, grid.where(grid >= 0.005), percentages, "", (1, len(self._labels), place))
        return figure
