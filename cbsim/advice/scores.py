"""Reading where a match stands."""

import math
import re

from cbsim.cards import SEATS
from cbsim.errors import InputError, quoted
from cbsim.games.base import Game
from cbsim.games.match import Standing
from cbsim.notation.numbers import read_count, read_list

NEIGHBOURS, SIDES = ("me", "next", "across", "prev"), ("us", "them")
LARGEST_TOTAL = 100_000
MOST_ROUNDS = 1000
MOST_BAGS = 9


def read_standing(game: Game, scores: object, round: object, bags: object) -> Standing:
    now, rounds = (1, 1) if scores is None and round is None else _read_round(game, round, scores is not None)
    totals, totals_from_me = _by_seat(game, "scores", scores)
    carried, bags_from_me = _by_seat(game, "bags", bags)
    standing = Standing(
        tuple(read_total(game, total) for total in totals),
        now,
        rounds,
        tuple(read_count(number, "bags", 0, MOST_BAGS) for number in carried),
        ("totals",) * totals_from_me + ("bags",) * bags_from_me,
    )
    level = game.trick_rules.partners and len(set(standing.totals)) == 1
    if 0 < game.match.target <= max(standing.totals) and not level:
        raise InputError(
            f"a score has reached {game.match.target}, so the match is over. To play on, add --rule target=N."
        )
    return standing


def _read_round(game: Game, written: object, with_scores: bool) -> tuple[int, int | None]:
    if game.match.rounds is None:
        if written is not None:
            raise InputError(
                f"{game.title} is played to a score, not for so many rounds, so leave out --round."
            )
        return 1, None
    rounds = now = game.match.rounds
    if written is not None:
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


def _by_seat(game: Game, what: str, written: object) -> tuple[list[str], bool]:
    """An item for each seat, and whether they start with the asking seat's."""
    if written is None:
        return ["0"] * SEATS, False
    items, names = read_list(written), SIDES if game.trick_rules.partners else NEIGHBOURS
    by_name = dict(item.lower().split("=", 1) for item in items if "=" in item)
    if len(items) != len(names) or (by_name and set(by_name) != set(names)):
        forms = (
            "two numbers, for seats 1 and 3 and then 2 and 4 as 7,9 or as us=7,them=9"
            if names is SIDES
            else "four totals, by seat as 4,-3,2,3 or as me=4,next=-3,across=2,prev=3"
        )
        raise InputError(f"{what} needs {forms}, not {quoted(written)}.")
    return ([by_name[name] for name in names] if by_name else items) * (SEATS // len(names)), bool(by_name)


def read_total(game: Game, written: object) -> int:
    """Points, in the game's units. Float noise such as 4.199999999999999 is forgiven."""
    try:
        units = float(str(written)) * game.unit
    except ValueError:
        units = math.nan
    if not abs(units) <= LARGEST_TOTAL * game.unit:
        raise InputError(
            f"a score is a number from -{LARGEST_TOTAL:,} to {LARGEST_TOTAL:,}, not {quoted(written)}."
        )
    if abs(units - round(units)) > 1e-3:
        raise InputError(
            f"{game.title} scores go in steps of {1 / game.unit:g}, so {quoted(written)} cannot be one."
        )
    return round(units)
