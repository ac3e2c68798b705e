"""When to order up in Euchre, by seat, trumps held and side aces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from cbsim.advice.advise import pose, weigh_quietly
from cbsim.advice.reading import read_position
from cbsim.cards import SEATS, suit_of
from cbsim.engine.dealing import dealing
from cbsim.errors import InputError, quoted
from cbsim.games.position import Question
from cbsim.studies.kinds.base import Job, Kind, Rows, Study

NAMES = "RLAKQT9"  # the trumps from the highest: the right bower, the left, and so on
USUAL = "A L R KQ AK LQ LA RQ RA RL KQT AKQ LKQ LAK RKQ RAK RLQ RLA AKQT LAKQ RLAK"
MOST_ACES = 2


def _jobs(study: Study) -> Iterator[Job]:
    game, flags = study.games[0], {"turned": "9H"} | dict(study.position)
    turned = read_position(game, "...", **flags).turned or ""
    ranking, pack, size = game.ranking(suit_of(turned)), game.pack, game.trick_rules.tricks
    trumps = sorted(ranking.of_suit[ranking.trump], key=ranking.height.__getitem__, reverse=True)
    aces = pack.mask_of(card for card in pack.bit if card[0] == "A" and card not in trumps)
    for holding in study.holdings or USUAL.split():
        if not set(holding.upper()) <= set(NAMES):
            raise InputError(
                f"a holding of trumps is letters from {NAMES}, such as RAQ, not {quoted(holding)}."
            )
        cards = [trumps[NAMES.index(name)] for name in holding.upper()]
        for seat, held in product(range(SEATS), range(MOST_ACES + 1)):
            if turned in cards or len(cards) + held > size:
                continue
            question = pose(game, read_position(game, [*cards, "..."], seat=seat + 1, **flags))
            piles = [aces, pack.whole & ~aces & ~pack.mask_of(trumps)]
            split = [(held, 0, 0, 0), (size - len(cards) - held, 0, 0, 0)]
            recipe = dealing(
                size, (pack.mask_of(cards), 0, 0, 0), piles, [(split, 1)], pack=pack, out=pack.bit[turned]
            )
            cell = {"turned": turned, "trumps": holding.upper(), "side_aces": held, "seat": seat + 1}
            yield partial(_advise, study, replace(question, dealing=recipe), cell)


def _advise(study: Study, question: Question, cell: dict[str, object]) -> Rows:
    advice = weigh_quietly(question, study.players[0], study.opponents[0], study.deals, study.seed)
    passing = next(outlook for outlook in advice.options if outlook.option == "pass")
    making = next(outlook for outlook in advice.options if outlook is not passing)
    gain = {"gain": passing.loss - making.loss, "gain_stderr": max(passing.loss_stderr, making.loss_stderr)}
    return [cell | {"best": advice.best, "too_close": " ".join(advice.too_close), "make": making.make} | gain]


KIND = Kind(_jobs, lambda study, rows: rows, 10_000, (), ("holdings", "position"), "euchre")
