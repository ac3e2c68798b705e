"""The kind `tricks`: the chance of taking each number of tricks, by call, by seat and by spades held."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from cbsim.games.dealer import fresh_recipe
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.present.charts import Chart, new_figure
from cbsim.rules.ranking import TRUMP
from cbsim.studies.kinds.charts import draw_grid
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, Work

_FEWEST_DEALS_CHARTED = 200  # a call or a spade length that is rarer than this is left off the chart


@dataclass(frozen=True, kw_only=True)
class Tricks(ChartStudy):
    """Plays random deals to the end, and counts the tricks that the study's player takes.

    In the table, `by` is "call", "seat" or "spades", and `value` is that call, seat or number of spades.
    """

    kind = "tricks"
    default_deals = 1_000_000
    only_for = "callbreak"
    random_columns = ("by", "value", "tricks", "deals")

    def jobs(self) -> Iterator[Work]:
        return (partial(self._play, block) for block in blocks(self.deals, 8 * BLOCK_SIZE))

    def _play(self, block: Block) -> Rows:
        batch = self.play_block(fresh_recipe(self.game), block)
        tricks = batch.of_asking_seat(batch.tricks)
        groupings = {
            "call": batch.of_asking_seat(batch.bids),
            "seat": batch.asking_seats + 1,
            "spades": np.bitwise_count(batch.of_asking_seat(batch.hands)[:, TRUMP]),
        }
        rows: Rows = []
        for by, values in groupings.items():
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
        labels = {"call": "Call", "seat": "Seat", "spades": "Spades held"}
        for place, (by, label) in enumerate(labels.items(), 1):
            rows = table[table["by"] == by]
            fewest_deals = min(_FEWEST_DEALS_CHARTED, rows["deals"].max())
            grid = (
                rows[rows.groupby("value")["deals"].transform("sum") >= fewest_deals]
                .pivot_table("chance", "tricks", "value")
                .reindex(range(self.game.rules.trick_rules.hand_size + 1))
                .rename_axis(index="Tricks taken", columns=label)
            )
            percentages = grid.map(lambda chance: f"{100 * chance:.0f}")
            draw_grid(figure, grid.where(grid >= 0.005), percentages, "", (1, 3, place))
        return figure
