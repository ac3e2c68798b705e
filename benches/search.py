from pathlib import Path

import click
import pandas as pd
from shared import flags
from shared.jobs import Jobs, job_flags
from shared.matches import Entry, a_deal, paired_matches, times_of, with_error
from shared.other_checkout import folder_of


@click.command()
@click.argument("opponent")
@click.option("--player", default="search", show_default=True)
@click.option("--game", default="callbreak", show_default=True)
@click.option("--rules", default="standard")
@flags.size("deals", 1000, "Duplicate deals.")
@click.option("--beside", help="Also play the `search` of this commit or checkout, on the same deals.")
@flags.save
@job_flags
def main(
    opponent: str,
    player: str,
    game: str,
    rules: str,
    deals: int,
    beside: str | None,
    save: Path | None,
    jobs: Jobs,
) -> None:
    """Play `search` among three of OPPONENT, and time its decisions by CPU, forced ones too.

    Among `strong`, the margin is also given less the luck of the hidden cards, which averages zero. That is
    the same figure with a smaller error, as benches/shared/luck.py explains.
    """
    entries = [Entry(player), *([Entry("search", beside)] if beside else [])]
    if beside:
        folder_of(beside)  # once, for all the processes
    tables = paired_matches(jobs, game, rules, entries, opponent, deals, keeps_records=bool(save))
    if save:
        save.write_text("".join(tables[0].records), "utf-8")

    def figures(*matches: pd.DataFrame) -> str:
        less_luck = (
            f", less luck {with_error(a_deal('gain_less_luck', *matches))}" if opponent == "strong" else ""
        )
        return f"margin {with_error(a_deal('margin', *matches))}{less_luck}"

    for entry, matches in zip(entries, tables, strict=True):
        print(f"{entry.name}{f' at {entry.other}' if entry.other else ''}: {figures(matches)}")
        print(times_of(matches).groupby("decision").ms.describe(percentiles=[0.5, 0.99]).round(1))
    if beside:
        print(f"ahead of {beside} by: {figures(*tables)}")


if __name__ == "__main__":
    main()
