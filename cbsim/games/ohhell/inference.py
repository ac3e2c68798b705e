"""What an Oh Hell position implies."""

from cbsim.errors import InputError, Remedy, Setting
from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.inference import Constraints, PlayoutPlan
from cbsim.games.ohhell.rules import LARGEST_HAND, OhHellRules
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUITS, suit_of
from cbsim.rules.match import Setup
from cbsim.rules.played_cards import hand_when_play_began, outline_of_play, seat_in_play
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.rules.trick_rules import NO_TRUMPS, RUFF_OPTIONAL, TrickRules
from cbsim.words import listed


class OhHellInference(BiddingInference[OhHellRules]):
    def setup(self, position: Position) -> Setup:
        """Take the size of the deal from the hand, with any cards that it has played, or from the round."""
        hand = position.hand
        if hand.open_ended:
            standing = position.standing
            if len(set(self.rules.hand_sizes)) > 1 and (standing.round_is_assumed or standing.rounds == 1):
                raise InputError(
                    f"in {self.rules.spec.title} the hand shows how many cards were dealt, "
                    "so ... cannot end it.",
                    "hand",
                    Remedy("Name every card, or give the round, as in {}.", Setting("round", "1")),
                )
            return self.rules.match.setup_of(standing.round)
        if position.is_ending:
            return {"hand_size": len(hand) + sum(position.won)}
        if not position.played:
            return {"hand_size": len(hand)}
        if not position.turned and LARGEST_HAND not in self.rules.hand_sizes:
            return {}  # the caller will ask for the turned card, whatever the size
        # The size is not known yet, so replay as if it were the largest, to see which cards were ours.
        ruff, trump = (RUFF_OPTIONAL, suit_of(position.turned)) if position.turned else (NO_TRUMPS, SUITS[0])
        start = CardPlay.at_start(
            TrickRules(LARGEST_HAND, ruff=ruff), self.rules.ranking(trump), self.seating
        )
        play = outline_of_play(start, position.played)
        me = seat_in_play(position, play)
        played = [card for card, seat in zip(position.played, play.seats, strict=True) if seat == me]
        return {"hand_size": len(hand_when_play_began(hand, played))}

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """Say which round was assumed, if the user gave none and several deal this many cards."""
        plan, standing = super().plan(position, state, usual), position.standing
        rounds = self.rules.match.rounds_with(self.rules.trick_rules.hand_size)
        others = [round for round in rounds if round != standing.round]
        if not (standing.round_is_assumed and others):
            return plan
        sentence = (
            f"By the hand and the scores this is round {standing.round}, and not {listed(others, 'or')}."
        )
        return plan._replace(assumed=(sentence,))

    def constraints(self, position: Position, state: State) -> Constraints:
        if self.rules.hook and position.seat == self.seating.dealer and not state.calls:
            raise InputError(
                "with the hook, the dealer's choices depend on the bids before. Give them.", "calls"
            )
        return super().constraints(position, state)
