"""What a Whist position implies."""

from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.inference import Inference, PlayoutPlan
from cbsim.games.whist.kernel import HONOURS_GONE
from cbsim.games.whist.rules import WhistRules
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.state import State


class WhistInference(Inference[WhistRules]):
    def setup(self, position: Position) -> Setup:
        if len(self.rules.trumps_in_turn) > 1 and not position.trump:
            # A turned card points to other rules, but with none the trump was only forgotten.
            raise (AgainstTheRules if position.turned else InputError)(
                "with trump=rotating, give this deal's trump, such as --trump H or --trump none."
            )
        return position.public_parts

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        gone = {HONOURS_GONE + seat: len(cards) for seat, cards in enumerate(position.gone) if cards}
        return usual._replace(known_rows={**usual.known_rows, **gone})
