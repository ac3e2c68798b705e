"""What a Whist position implies."""

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting
from cbsim.games.inference import Inference, PlayoutPlan
from cbsim.games.whist.kernel import HONOURS_GONE
from cbsim.games.whist.rules import WhistRules
from cbsim.phrases import phrase
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.rules import State


class WhistInference(Inference[WhistRules]):
    def setup(self, position: Position) -> Setup:
        if len(self.rules.trumps_in_turn) > 1 and not position.trump:
            # With a turned card the user probably means other rules, so let some be suggested.
            # Without one they have just forgotten the trump.
            raise (AgainstTheRules if position.turned else InputError)(
                phrase(
                    "with {}, give this deal's trump suit, or none.",
                    self.rules.house.setting("trump"),
                ),
                "trump",
                Remedy("For example, add {}.", Setting("trump", "H")),
            )
        return position.public_parts

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """Tell the kernel how many honours each seat played before an ending, since they still score."""
        gone = {HONOURS_GONE + seat: len(cards) for seat, cards in enumerate(position.gone) if cards}
        return usual._replace(known_rows={**usual.known_rows, **gone})
