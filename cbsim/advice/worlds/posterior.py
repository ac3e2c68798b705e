"""What annealing aims at: how likely each world is, and how to propose another.

Its worlds have their hands as they were after any exchange, since that is what the play shows.
"""

import numpy as np

from cbsim.advice.worlds.likelihood import OF_EXCHANGES, Evidence, Floats, WorldFit
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.exchanges import Exchanges, undo_exchanges
from cbsim.kernel.proposals import make_exchanges, propose_changes, swap_dealt_cards
from cbsim.kernel.simd.rng import Rng
from cbsim.kernel.small_cards import change_preferences
from cbsim.policy.reading import BY_STYLE
from cbsim.positions.question import Question

MOST_SWAPS = 3  # in one proposal


class Posterior:
    def __init__(
        self, question: Question, evidence: Evidence, exchanges: Exchanges, redraws_styles: bool, lanes: int
    ) -> None:
        self._kernel, self._evidence, self._exchanges = question.game.kernel, evidence, exchanges
        self._as_dealt = DealBatch.empty(lanes)
        planned = question.plan.exchanges
        self._unseen = [each for each in planned if not each.codes and each.giver != each.taker]
        self.proposals = question.unseen.proposals(exchanges)
        self.redraws_styles = redraws_styles
        self.reads_exchanges = bool(planned)
        self.replays_exchanges = bool(self._unseen)
        self.seats_and_suits_with_an_x = len(question.unseen.played_small)

    def propose_other_cards(self, batch: DealBatch, proposed: DealBatch, rng: Rng) -> bool:
        """Write a changed copy of each world, and return whether there was anything to change."""
        small_cards, can_swap = self._evidence.small_cards, bool(len(self.proposals.changes))
        if can_swap:
            propose_changes(batch.rows, self.proposals, rng, proposed.rows)
        else:
            proposed.copy_from(batch)
        if small_cards:
            change_preferences(proposed, small_cards, rng)
        return can_swap or bool(small_cards)

    def fit(self, batch: DealBatch, exchanges_only: bool) -> WorldFit:
        as_dealt = self._as_dealt
        as_dealt.copy_from(batch)
        self._kernel.reject(as_dealt.rows)
        doublings = undo_exchanges(as_dealt, self._exchanges)
        self._kernel.reject_before_exchanges(as_dealt.rows)
        weights = np.ldexp(as_dealt.weights.astype(np.float64), doublings)
        fit = self._evidence.fit(as_dealt, exchanges_only)
        fit.likelihoods[OF_EXCHANGES, 0] *= weights  # any one seat's will do
        return fit

    def propose_other_exchanges(self, batch: DealBatch, proposed: DealBatch, rng: Rng) -> Floats:
        """Swap a few cards in the hands as dealt, and let the givers choose again. Return the odds.

        A swap in the hands as they are afterwards seldom suits the cards given, so by those alone the chains
        would hardly move.
        """
        as_dealt, read = self._as_dealt, self._evidence.of_exchanges
        as_dealt.copy_from(batch)
        doublings = undo_exchanges(as_dealt, self._exchanges)
        backward = np.ldexp(read(as_dealt, self._unseen)[:, BY_STYLE].prod(axis=0), doublings)
        swap_dealt_cards(as_dealt.rows, self.proposals, MOST_SWAPS, rng)
        chances = read(as_dealt, self._unseen, rng)[:, BY_STYLE].prod(axis=0)
        make_exchanges(as_dealt.rows, self.proposals, doublings.reshape(len(as_dealt.rows), -1))
        fits = as_dealt.weights > 0
        proposed.copy_from(batch)
        proposed.copy_from(as_dealt, fits)
        return np.asarray(fits * backward / np.ldexp(chances, doublings))
