"""Reading where a match stands."""

import math
import re
from collections.abc import Sequence

from cbsim.errors import AgainstTheRules, InputError
from cbsim.rules.cards import SEATS
from cbsim.rules.match import MOST_ROUNDS, Standing
from cbsim.rules.numbers import read_count, read_list
from cbsim.rules.rules import Rules
from cbsim.words import quoted

LARGEST_TOTAL = 100_000


def names_in_scores(rules: Rules) -> tuple[str, ...]:
    """Return what --scores and --bags call the sides or seats, from the asking one."""
    return ("us", "them") if rules.trick_rules.partners else ("me", "next", "across", "prev")


def read_standing(rules: Rules, scores: object, round: object, bags: object) -> Standing:
    """Return the standing that --scores, --round and --bags describe. Pass None for one not given."""
    now, rounds = (
        (1, 1) if scores is None and round is None else _read_round(rules, round, scores is not None)
    )
    items, totals_start_with_me = _items_by_seat(rules, "scores", scores)
    totals = tuple(read_total(rules, total) for total in items)
    if bags is None and rules.scoring.has_bags and any(totals):
        carried, bags_start_with_me = bags_in_totals(rules, totals), totals_start_with_me
    else:
        items, bags_start_with_me = _items_by_seat(rules, "bags", bags)
        carried = tuple(read_bags(rules, each) for each in items)
    round_is_assumed = scores is not None and round is None
    standing = Standing(
        totals, now, rounds, carried, totals_start_with_me, bags_start_with_me, round_is_assumed
    )
    target = rules.match.target
    sides_are_level = rules.trick_rules.partners and len(set(standing.totals)) == 1
    if target and max(standing.totals) >= target and not sides_are_level:
        raise AgainstTheRules(
            f"a score has reached {target}, so the match is over. To play on, add --rule target=N."
        )
    return standing


def bags_in_totals(rules: Rules, totals: Sequence[int]) -> tuple[int, ...]:
    """Return the bags that go with each total, or ask for them if the rules let a total hide them."""
    carried = [bags for bags in map(rules.scoring.bags_shown_by, totals) if bags is not None]
    if len(carried) < len(totals):
        example = ",".join("1020"[: len(names_in_scores(rules))])
        raise InputError(
            f"under these rules the scores do not show the bags, so give those too, as in --bags {example}."
        )
    return tuple(carried)


def _read_round(rules: Rules, written: object, with_scores: bool) -> tuple[int, int | None]:
    """Return the round, and how many the match has."""
    rounds = rules.match.rounds
    if rounds is None:
        if written is not None:
            raise InputError(
                f"{rules.spec.title} is played to a score, not for so many rounds, so leave out --round."
            )
        return 1, None
    if written is None:
        return rounds, rounds
    first, *length = re.split(r"/|of", str(written).lower(), maxsplit=1)
    now = read_count(first, "the round", 1, MOST_ROUNDS)
    if length:
        rounds = read_count(length[0], "the number of rounds", 1, MOST_ROUNDS)
    elif not with_scores:
        rounds = max(rounds, now)  # with no scores, a bare round is little more than a label
    if now > rounds:
        raise InputError(
            f"round {now} is past the end of a match of {rounds}. Write it as, say, {now}/{max(now, 5)}."
        )
    return now, rounds


def _items_by_seat(rules: Rules, what: str, written: object) -> tuple[list[str], bool]:
    """Return an item for each seat, and whether they start with the asking seat's."""
    if written is None:
        return ["0"] * SEATS, False
    partners, items = rules.trick_rules.partners, read_list(written)
    names = names_in_scores(rules)
    by_name = dict(item.lower().split("=", 1) for item in items if "=" in item)
    if len(items) != len(names) or (by_name and set(by_name) != set(names)):
        if partners:
            forms = "two numbers, for seats 1 and 3 and then 2 and 4 as 7,9 or as us=7,them=9"
        else:
            forms = "four totals, by seat as 4,0,2,3 or as me=4,next=0,across=2,prev=3"
        raise AgainstTheRules(f"{what} needs {forms}, not {quoted(written)}.")
    if by_name:
        items = [by_name[name] for name in names]
    return items * 2 if partners else items, bool(by_name)


def read_bags(rules: Rules, written: object) -> int:
    return read_count(written, "bags", 0, max(rules.scoring.bag_limit - 1, 0))


def read_total(rules: Rules, written: object) -> int:
    """Return points in the game's units. Float noise such as 4.199999999999999 is forgiven."""
    unit = rules.scoring.unit
    try:
        units = float(str(written)) * unit
    except ValueError:
        units = math.nan
    if not abs(units) <= LARGEST_TOTAL * unit:
        raise InputError(
            f"a score is a number from -{LARGEST_TOTAL:,} to {LARGEST_TOTAL:,}, not {quoted(written)}."
        )
    if abs(units - round(units)) > 1e-3:
        raise InputError(
            f"{rules.spec.title} scores go in steps of {1 / unit:g}, so {quoted(written)} cannot be one."
        )
    return round(units)
