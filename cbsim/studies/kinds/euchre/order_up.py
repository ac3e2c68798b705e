"""When to order up in Euchre, by seat, trumps held and side aces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from cbsim.advice.search.evaluate import evaluate
from cbsim.errors import InputError
from cbsim.formats.position import read_position
from cbsim.kernel.dealing import new_recipe
from cbsim.positions.question import Question, question_for_advice
from cbsim.rules.actions import PASS, names_of
from cbsim.rules.cards import SEATS, suit_of
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind
from cbsim.words import quoted

_TRUMP_NAMES = "RLAKQT9"  # from the highest: the right bower, the left, and so on
_USUAL = "A L R KQ AK LQ LA RQ RA RL KQT AKQ LKQ LAK RKQ RAK RLQ RLA AKQT LAKQ RLAK"
_MOST_SIDE_ACES = 2


def _jobs(study: Study) -> Iterator[Job]:
    game, pack, size = study.game, study.game.spec.pack, study.game.rules.trick_rules.hand_size
    parts = {"turned": "9H"} | dict(study.position)
    turned = read_position(game, "...", **parts).turned
    if turned is None:
        raise InputError("a study of kind order-up needs the card that was turned up.")
    ranking = game.rules.ranking(suit_of(turned))
    trumps = sorted(ranking.of_suit[ranking.trump], key=ranking.height.__getitem__, reverse=True)
    side_aces = pack.mask_of(card for card in pack.bit if card[0] == "A" and card not in trumps)
    piles = [side_aces, pack.whole & ~side_aces & ~pack.mask_of(trumps)]
    for holding in study.holdings or _USUAL.split():
        if not set(holding.upper()) <= set(_TRUMP_NAMES):
            raise InputError(
                f"a holding of trumps is letters from {_TRUMP_NAMES}, such as RAQ, not {quoted(holding)}."
            )
        cards = [trumps[_TRUMP_NAMES.index(name)] for name in holding.upper()]
        for seat, aces in product(range(1, SEATS + 1), range(_MOST_SIDE_ACES + 1)):
            if turned in cards or len(cards) + aces > size:
                continue
            question = question_for_advice(game, read_position(game, [*cards, "..."], seat=seat, **parts))
            split = [(aces, 0, 0, 0), (size - len(cards) - aces, 0, 0, 0)]
            recipe = new_recipe(
                size, (pack.mask_of(cards), 0, 0, 0), piles, [(split, 1)], pack=pack, out=pack.bit[turned]
            )
            cell = {"turned": turned, "trumps": holding.upper(), "side_aces": aces, "seat": seat}
            yield partial(_advise, study, replace(question, recipe=recipe), cell)


def _advise(study: Study, question: Question, cell: dict[str, object]) -> JobRows:
    evaluation = evaluate(question, study.settings)
    passing = evaluation.statistics[PASS]
    making = next(statistics for call, statistics in evaluation.statistics.items() if call != PASS)
    figures = {
        "objective": evaluation.objective,
        "best": str(evaluation.best),
        "too_close": " ".join(names_of(evaluation.too_close)),
        "make": making.make,
        "gain": passing.loss - making.loss,
        "gain_stderr": max(passing.loss_stderr, making.loss_stderr),  # one of the two is the best, with none
    }
    return [cell | figures]


KIND = StudyKind(_jobs, 10_000, ("holdings", "position", "objective"), game="euchre")
