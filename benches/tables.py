import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd
from shared import flags
from shared.deals import PROFILE_DEALS, one_replay_of_each, our_call, profile_files, records_among

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.formats.deals.records import Record
from cbsim.policy.levels import LEVELS
from cbsim.positions.question import narrowed

TABLES = "basic", *(f"{level}{bold}" for level in ("strong", *LEVELS) for bold in ("", ":bold=0.5"))
HANDS_FOR_A_SET_OF_PROFILES = 100


def losses(table: str, rules: str, hands: int, deals: int, folder: Path) -> Iterator[list[float]]:
    """Yield what each hand's advised call loses: by default, assuming `strong`, and with profiles."""

    def played(number: int, seed: int) -> list[Record]:
        return one_replay_of_each(records_among(table, rules=rules, deals=number, seed=seed))

    for number, record in enumerate(played(hands, 0)):
        if number % HANDS_FOR_A_SET_OF_PROFILES == 0:
            profiles = profile_files(played(min(PROFILE_DEALS, hands), number + 1), folder)
        question, made = our_call(record)
        near = narrowed(question, [call for call in question.actions if -1 <= call.amount - made.amount <= 2])
        truth, *answers = (
            evaluate(
                near, Settings(opponents=assumed, playouts=4 * deals, seed=4 * number + index, in_full=False)
            )
            for index, assumed in enumerate([table, None, "strong", profiles])
        )
        yield [truth.statistics[answer.best].loss for answer in answers]


@click.command()
@click.argument("tables", nargs=-1)
@click.option("--rules", default="standard")
@flags.size("hands", 600, "Hands for each table.")
@flags.size("deals", 4000, "Deals for each call, on average.")
def main(tables: tuple[str, ...], rules: str, hands: int, deals: int) -> None:
    """What does Call Break's advised call lose when the opponents are not the ones assumed?

    The hands and the earlier calls come from deals of one `strong` among three of each of TABLES. A call's
    loss is measured by advice that knows those opponents, on other deals than the ones that chose the call.
    Noise can only add to it. Profiles are fitted to 50 other deals, afresh for every 100 hands.
    """
    for table in tables or TABLES:
        with tempfile.TemporaryDirectory() as folder:
            rows = losses(table, rules, hands, deals, Path(folder))
            lost = pd.DataFrame(rows, columns=["default", "strong", "profiles"])
        figures = (f"  {name} {lost[name].mean():.3f} ± {lost[name].sem():.3f}" for name in lost)
        print(f"{table:18}", *figures, flush=True)


if __name__ == "__main__":
    main()
