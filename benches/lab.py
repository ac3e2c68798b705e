"""Measure the strategy lab: how fast conditions and strategies run, their memory, and the cheat sheet."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from math import comb
from pathlib import Path

import click
import numpy as np
import pandas as pd
from shared import flags
from shared.timing import CBSIM, kernel_rate, median_and_range, side_by_side, whole_process

import cbsim
from cbsim.games.registry import load_game
from cbsim.positions.fresh import deals_where
from cbsim.present.wording import with_error
from cbsim.strategies.files import read_strategy_file
from cbsim.studies.kinds.cheat_sheets import AdvisedSample
from cbsim.studies.kinds.counting import CountingRule

THREE_TERMS = 'spades >= 5 and next.hearts <= 2 and "AS" in across'
THREE_TERMS_FOR_DEALER = "spades(north) >= 5 && hearts(east) <= 2 && hascard(south, AS)"

TWO_LONG_SUITS = "spades >= 8 and next.hearts >= 9"
RARE = (
    TWO_LONG_SUITS,
    'spades >= 10 and "AH" in me',
    "spades == 11 or next.hearts == 11",
    'spades == 7 and next.hearts >= 6 and "AD KD" in across and prev.diamonds == 0',
    '"AS KS QS" in me and "AH KH QH" in next and "AD KD" in across and "AC KC" in prev',
    "spades >= 7 and next.hearts >= 7 and across.diamonds >= 7 and prev.clubs >= 6",
    "voids == 2 and next.voids >= 1",
    "max(longest, next.longest, across.longest, prev.longest) >= 11",
    'min(voids, next.voids, across.voids, prev.voids) >= 1 and "AS" in me',
)

FOUR_RULES = """
game = "callbreak"

[[call]]
choose = "aces + kings / 2 + max(spades - 3, 0)"

[[lead]]
when = "tricks < call"
cards = "card.master and not card.trump"

[[follow]]
when = "tricks < call"
cards = "card.wins"
take = "lowest"

[[discard]]
when = "tricks >= call"
cards = "not card.trump"
take = "lowest"
"""

CHEAT_SHEET = Path(__file__).parent.parent / "reports" / "callbreak" / "cheat-sheet.toml"


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def beside_dealer(deals: int, pairs: int) -> None:
    if not (program := shutil.which("dealer") or shutil.which("dealer", path="/usr/games")):
        raise click.ClickException("This needs Debian's package dealer.")
    script = f"generate {deals}\nproduce {deals}\naction average {THREE_TERMS_FOR_DEALER}\n"
    theirs = partial(subprocess.run, [program], input=script, text=True, capture_output=True, check=True)
    ours = partial(cbsim.odds, of=THREE_TERMS, deals=20 * deals, threads=1)
    print(f"chance: {ours()['mean'][0]:.4f}, and by dealer {theirs().stdout.splitlines()[0].strip(': ')}")
    rates = side_by_side(lambda: 20 * deals / seconds_for(ours), lambda: deals / seconds_for(theirs), pairs)
    print(f"deals tested a second: {rates}")


def rare_conditions(deals: int, pairs: int) -> None:
    """Each run has a condition that is worded anew, so that it also pays for planning how to deal it."""
    some_deals = partial(cbsim.deals, deals=deals, threads=1)
    some_deals(where="spades > 6")
    for where in RARE:
        ratios = [
            seconds_for(partial(some_deals, where=f"({where}) and {pair} >= 0")) / seconds_for(some_deals)
            for pair in range(pairs)
        ]
        share = deals_where(load_game(), where, None).condition.share
        print(f"1 in {1 / share:>10,.0f}: {median_and_range(ratios)} times as long: {where}")


def bias(deals: int) -> None:
    """Compare the deals of one rare condition with an exact count of them."""
    lengths = list(product(range(8, 14), range(5), range(9, 14)))  # my spades, my hearts, the next's hearts
    ways = [
        comb(13, s) * comb(13, h) * comb(26, 13 - s - h) * comb(13 - h, n) * comb(26 + h, 13 - n)
        if s + h <= 13
        else 0
        for s, h, n in lengths
    ]
    exact = np.average(lengths, axis=0, weights=np.array(ways, float))
    found = cbsim.odds(of=["spades", "hearts", "next.hearts"], where=TWO_LONG_SUITS, deals=deals)
    for row, mean in zip(found.to_dict("records"), exact, strict=True):
        print(f"{row['of']}: {with_error(row['mean'], row['stderr'])}, and exactly {mean:.4f}")


def strategy_speed(folder: Path, deals: int, pairs: int) -> None:
    (path := folder / "four.toml").write_text(FOUR_RULES)
    for base in "strong", "casual", "basic":
        ours, theirs = (
            partial(kernel_rate, "callbreak", name, deals) for name in (f"{path}:base={base}", base)
        )
        print(f"four rules on {base}, at every seat: {side_by_side(ours, theirs, pairs)}")
    (path := folder / "new.toml").write_text(FOUR_RULES.replace("kings / 2", "kings / 3 + queens / 7"))
    arena = [*CBSIM, "arena", "--deals", "1000", "--threads", "1", "strong", "strong", "strong"]
    whole_process([*arena, str(folder / "four.toml")])
    new, plain = (whole_process([*arena, player])[0] for player in (str(path), "strong"))
    print(f"a short arena: {new:.2f} s with a new file, and {plain:.2f} s with none")


def memory(folder: Path, deals: int) -> None:
    commands = {
        "odds": ["odds", "--of", "tricks", "--of", "score", "--by", "spades"],
        **{
            f"deals.{kind}": ["deals", "--force", "--out", str(folder / f"deals.{kind}")]
            for kind in ("parquet", "csv")
        },
    }
    for name, arguments in commands.items():
        peaks = [
            whole_process([*CBSIM, *arguments, "--deals", str(size)])[1] for size in (1, deals, 10 * deals)
        ]
        print(f"{name}: {peaks[1]:.0f} MB for {deals:,} deals, and {peaks[2]:.0f} MB for ten times as many")


def cheat_sheet(hands: int) -> None:
    """Charge the sheet's calls on hands from another seed than its report's."""
    study = CountingRule(
        name="new hands",
        deals=1000,
        seed=2,
        games=(load_game(),),
        players=("strong",),
        opponents=("mixed",),
        sample=hands,
    )
    sample = AdvisedSample(study.every_decision(), pd.DataFrame(row for job in study.jobs() for row in job()))
    losses = pd.Series(sample.losses(read_strategy_file(CHEAT_SHEET).strategy.rules))
    print(
        f"the cheat sheet loses {with_error(losses.mean(), losses.sem())} a deal, over {len(losses):,} hands"
    )


@click.command(help=__doc__)
@flags.parts("dealer", "rare", "strategy", "memory", "sheet")
@flags.size(
    "deals", 1_000_000, "Deals in a run. A rare condition has a hundredth as many, and memory a quarter."
)
@flags.size("hands", 6000, "Hands on which the cheat sheet is tried.")
@flags.pairs
def main(parts: tuple[str, ...], deals: int, hands: int, pairs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "dealer" in parts:
            beside_dealer(deals, pairs)
        if "rare" in parts:
            rare_conditions(max(deals // 100, 1), pairs)
            bias(deals)
        if "strategy" in parts:
            strategy_speed(Path(folder), deals, pairs)
        if "memory" in parts:
            memory(Path(folder), max(deals // 4, 1))
        if "sheet" in parts:
            cheat_sheet(hands)


if __name__ == "__main__":
    main()
