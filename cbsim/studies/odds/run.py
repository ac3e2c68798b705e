"""`cbsim.odds`: the chance, or the mean and the distribution, of a user's own expressions."""

import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from cbsim.advice.search.settings import Opponents
from cbsim.errors import InputError, Notice, carry_partial_result, reading
from cbsim.expressions.questions import Measure, Measures
from cbsim.expressions.syntax import parse
from cbsim.games.registry import DEFAULT_GAME
from cbsim.plumbing.parallel import Progress
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.position import Cards, PartKeywords, listing_parts
from cbsim.strategies.firings import Firing
from cbsim.studies.odds.result import Odds
from cbsim.studies.odds.source import DealSource, all_firings, read_source
from cbsim.studies.odds.sums import OddsSums

if TYPE_CHECKING:
    import pandas as pd

# The default numbers of deals, each of which takes about a second or less.
DEALS_UNPLAYED, DEALS_PLAYED, DEALS_ANNEALED = 10_000_000, 200_000, 40_000
MOST_EXPRESSIONS = 50
FEW_DEALS = 100  # an answer from fewer gets a warning


def read_expressions(written: str | Iterable[str] | None, what: str) -> list[str]:
    """Return one expression, or each of several, as a list without repeats."""
    each = [] if written is None else written if isinstance(written, list | tuple) else [written]
    with reading(what):
        if len(each) > MOST_EXPRESSIONS:
            raise InputError(f"{what} takes up to {MOST_EXPRESSIONS} expressions, not {len(each):,}.")
        return list(dict.fromkeys(parse(text).text for text in each))


def read_measures(source: DealSource, of: Any, by: Any) -> tuple[Measures, Sequence[Measure], Measure | None]:
    """Return the program for `of` and `by` together, then each of `of`, and then `by`."""
    texts, grouping = read_expressions(of, "of"), read_expressions(by, "by")
    if not texts:
        raise InputError('say what to find the odds of, as in --of "next.spades <= 3" or --of tricks.', "of")
    if len(grouping) > 1:
        raise InputError(
            "by takes one expression. For two, cbsim deals gives a table to group as you like.", "by"
        )
    measures = Measures.of([*texts, *grouping], source.scope)
    return measures, measures.each[: len(texts)], measures.each[-1] if grouping else None


def default_deals(source: DealSource, plays: bool) -> int:
    if source.is_annealed:
        return DEALS_ANNEALED
    dealt = round(DEALS_UNPLAYED * (source.condition.kept if source.condition else 1))
    return max(min(dealt, DEALS_PLAYED) if plays or source.question else dealt, 10 * FEW_DEALS)


def find_odds(source: DealSource, of: Any, by: Any, progress: Progress | None = None) -> Odds:
    """Measure the expressions. On Ctrl-C, the exception's `partial` is the result so far, if there is any."""
    measures, measured, grouping = read_measures(source, of, by)
    plays = measures.depend_on_choices or source.waits_for_outcomes
    asked = source.settings.deals
    sums, deals = OddsSums(measured, grouping), asked or default_deals(source, plays)
    firings: Sequence[Firing] = ()

    def result() -> Odds:
        found = sum(group.deals for group in sums.groups.values())
        cautions = list(source.position.hand.warnings)
        if found < FEW_DEALS:
            cautions.append(
                f"with fewer than {FEW_DEALS} deals, neither the figures nor their errors can be trusted."
            )
        if asked and found < asked:
            cautions.append(f"stopped after {found:,} of {asked:,} deals.")
        return Odds(source, measured, grouping, sums.rows(), plays, firings, cautions)

    try:
        for sample in source.samples(measures.values, plays, deals, progress, may_stop=not asked):
            sums.add(sample)
            firings = all_firings(firings, sample)
    except KeyboardInterrupt as stop:
        carry_partial_result(stop, result() if sums.groups else None)
        raise
    return result()


@listing_parts
def odds(
    hand: Cards | None = None,
    *,
    of: str | Sequence[str] | None = None,
    by: str | None = None,
    choose: str | int | None = None,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    plot: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **parts: Unpack[PartKeywords],
) -> "pd.DataFrame":
    """Return the chance, or the mean, of each expression in `of`. The keywords are the flags of `cbsim odds`.

    There is a row for each expression and each value of `by`, with `of`, `by`, `mean`, `stderr`, `deals`,
    `share` and `distribution`. With no hand, all four are random.
    """
    import pandas as pd

    from cbsim.present.chart_files import chart_file

    settings = {"me": me, "opponents": opponents, "deals": deals, "seed": seed, "threads": threads}
    source = read_source(hand, game=game, rules=rules, rule=rule, choose=choose, **settings, **parts)
    with nullcontext() if plot is None else chart_file(Path(plot), force) as save:
        found = find_odds(source, of, by, progress)
        if save:
            save(found.plot())
    for warning in found.warnings:
        warnings.warn(warning, Notice, stacklevel=3)
    return pd.DataFrame(found.rows)
