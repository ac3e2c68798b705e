"""Reading and writing where a match stands, in the notation of --scores, --round and --bags."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from cbsim.errors import HOUSE_RULE, AgainstTheRules, InputError, Remedy, Setting, reading
from cbsim.rules.match import MOST_ROUNDS, Standing
from cbsim.rules.numbers import read_count, read_list
from cbsim.rules.rules import Rules
from cbsim.rules.totals import bags_shown_by, target_is_reached
from cbsim.words import quoted

LARGEST_TOTAL = 100_000  # in points, either side of zero


def names_in_scores(rules: Rules) -> tuple[str, ...]:
    """Return what --scores and --bags call the sides or seats, starting with the user's own."""
    return ("us", "them") if rules.seating.partners else ("me", "next", "across", "prev")


def read_standing(
    rules: Rules, scores: object, round: object, bags: object, may_be_over: bool = False
) -> Standing:
    """Return the standing that --scores, --round and --bags describe. Pass None for one that was not given.

    An error names the field at fault. Totals that have ended the match are refused, unless `may_be_over`.
    """
    with reading("round"):
        is_lone_deal = scores is None and round is None
        now, rounds = (1, 1) if is_lone_deal else _read_round(rules, round, scores is not None)
    with reading("scores"):
        items, totals_start_with_me = _items_by_seat(rules, "scores", scores)
        totals = tuple(read_total(rules, total) for total in items)
        if target_is_reached(rules, totals) and not may_be_over:
            raise AgainstTheRules(
                f"a score has reached {rules.match.target}, so the match is over.",
                remedy=Remedy(
                    "To play on, set a higher target with {}.", Setting(HOUSE_RULE + "target", "N")
                ),
            )
    with reading("bags"):
        if bags is None and rules.scoring.has_bags and any(totals):
            bag_counts, bags_start_with_me = bags_in_totals(rules, totals), totals_start_with_me
        else:
            items, bags_start_with_me = _items_by_seat(rules, "bags", bags)
            bag_counts = tuple(read_bags(rules, each) for each in items)
    round_is_assumed = scores is not None and round is None
    return Standing(
        totals, now, rounds, bag_counts, totals_start_with_me, bags_start_with_me, round_is_assumed
    )


def read_followed_standing(rules: Rules, scores: str | None, round: str | None, bags: str | None) -> Standing:
    """Read the standing of a real match, for `cbsim follow` or the page.

    It differs from `read_standing` only where the rules set no last round. There a round such as 3, with no
    "of 5", is taken as the number of this deal in a match that goes on.
    """
    if not (round and round.strip().isdecimal() and rules.match.rounds in (None, 1)):
        return read_standing(rules, scores, round, bags)
    with reading("round"):
        number = read_count(round, "the round", 1, MOST_ROUNDS)
    standing = read_standing(rules, scores, None, bags)
    return replace(standing, round=number, rounds=None, round_is_assumed=False) if number > 1 else standing


def write_standing(rules: Rules, standing: Standing, me: int) -> dict[str, str]:
    """Return the "scores", "bags" and "round" that `read_followed_standing` reads as this standing.

    They are as the user in seat `me` would type them. One that need not be given is empty.
    """

    def by_name(values: Sequence[object]) -> str:
        return ",".join(
            f"{name}={value}" for name, value in zip(names_in_scores(rules), values, strict=False)
        )

    round = f"{standing.round}/{standing.rounds}" if standing.rounds else str(standing.round)
    setups = rules.match.setups
    # In a match to a target, the round only serves to find the next deal's setup, such as Hearts' direction.
    # This deal's setup is enough for that, unless it comes twice in the cycle.
    needs_round = not rules.match.target or any(setups.count(setup) > 1 for setup in setups)
    # Bags that the totals show are left out, so that they still fit if the user corrects a total.
    needs_bags = bags_shown_by(rules, standing.totals_from(me)) != standing.bags_from(me)
    return {
        "scores": by_name([f"{total / rules.scoring.unit:g}" for total in standing.totals_from(me)]),
        "bags": by_name(standing.bags_from(me)) if needs_bags else "",
        "round": round if needs_round else "",
    }


def bags_in_totals(rules: Rules, totals: Sequence[int]) -> tuple[int, ...]:
    """Return the bags that go with each total, or ask for them if the rules let a total hide them."""
    bag_counts = bags_shown_by(rules, totals)
    if bag_counts is None:
        example = ",".join("1020"[: rules.seating.sides])
        raise InputError(
            "under these rules the scores do not show the bags.",
            "bags",
            Remedy("Give those too, as in {}.", Setting("bags", example)),
        )
    return bag_counts


def _read_round(rules: Rules, written: object, with_scores: bool) -> tuple[int, int | None]:
    """Return the round, and how many rounds the match has. With no round given, it is the last."""
    rounds = rules.match.rounds
    if rounds is None:
        if written is not None:
            raise InputError(
                f"{rules.spec.title} is played to a score, not for so many rounds.",
                remedy=Remedy("Leave out {}.", Setting("round")),
            )
        return 1, None
    if written is None:
        return rounds, rounds
    first, *length = re.split(r"/|of", str(written).lower(), maxsplit=1)
    now = read_count(first, "the round", 1, MOST_ROUNDS)
    if length:
        rounds = read_count(length[0], "the number of rounds", 1, MOST_ROUNDS)
    elif not with_scores:
        rounds = max(rounds, now)  # the match's length matters only with scores, so stretch it to fit
    if now > rounds:
        raise InputError(
            f"round {now} is past the end of a match of {rounds}. Write it as, say, {now}/{max(now, 5)}."
        )
    return now, rounds


def _items_by_seat(rules: Rules, what: str, written: object) -> tuple[list[str], bool]:
    """Split scores or bags into one item for each seat. Also return whether the user's own comes first."""
    seating = rules.seating
    if written is None:
        return ["0"] * seating.size, False
    items, names = read_list(written), names_in_scores(rules)
    by_name = dict(item.lower().split("=", 1) for item in items if "=" in item)
    if not seating.partners:  # any word for a seat will do, such as left for next
        by_name = {
            name if (turns := seating.turns_to(name)) is None else names[turns]: item
            for name, item in by_name.items()
        }
    if len(items) != len(names) or (by_name and set(by_name) != set(names)):
        if seating.partners:
            forms = "two numbers, for seats 1 and 3 and then 2 and 4 as 7,9 or as us=7,them=9"
        else:
            forms = "four totals, by seat as 4,0,2,3 or as me=4,next=0,across=2,prev=3"
        raise AgainstTheRules(f"{what} needs {forms}, not {quoted(written)}.")
    if by_name:
        items = [by_name[name] for name in names]
    return [items[seat % seating.sides] for seat in seating.seats], bool(by_name)


def read_bags(rules: Rules, written: object) -> int:
    return read_count(written, "bags", 0, max(rules.scoring.bag_limit - 1, 0))


def read_total(rules: Rules, written: object) -> int:
    """Return points in the game's units. A rounding error, as in 4.199999999999999, is forgiven."""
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
