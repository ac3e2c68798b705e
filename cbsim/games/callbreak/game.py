"""Call Break's plain rules, and the way to its compiled stages."""

from cbsim.cards import SEATS
from cbsim.engine.deals import CALLED, MADE, Deals
from cbsim.engine.rules import (
    BEAT_ALWAYS,
    BEAT_NEVER,
    BEAT_UNLESS_TRUMPED,
    LEAD_ANY,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    OWN_TRICKS,
    RUFF_ALWAYS,
    RUFF_IF_WINNING,
    RUFF_OPTIONAL,
    TrickRules,
)
from cbsim.engine.slate import Model, ladder
from cbsim.errors import InputError
from cbsim.games.bidding import BiddingGame
from cbsim.games.callbreak import house, kernel
from cbsim.games.deal import Deal, Result
from cbsim.games.house import Rules
from cbsim.games.match import Match, Odds
from cbsim.games.position import Facts, Position

HAND_SIZE = 13
BEAT = {"always": BEAT_ALWAYS, "unless-trumped": BEAT_UNLESS_TRUMPED, "never": BEAT_NEVER}
RUFF = {"if-winning": RUFF_IF_WINNING, "always": RUFF_ALWAYS, "optional": RUFF_OPTIONAL}
LEAD = {"any": LEAD_ANY, "not-first": LEAD_NOT_FIRST, "broken": LEAD_BROKEN}

# The duty to beat changes good play more than any other rule, so it picks the preset whose weights are used.
TRAINED_ON = {"always": "standard", "unless-trumped": "bhoos", "never": "call-bridge"}


class CallBreak(BiddingGame):
    name = "callbreak"
    title = "Call Break"
    rulebook = house.RULEBOOK
    decisions = ("call",)
    unit = 10
    objective = "score"
    averages_seats = True
    models = (Model("call", 4, ladder(range(HAND_SIZE + 1))),)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.trick_rules = TrickRules(
            HAND_SIZE,
            OWN_TRICKS,
            beat=BEAT[rules["beat"]],
            ruff=RUFF[rules["ruff"]],
            trump_lead=LEAD[rules["spade-lead"]],
        )
        self.match = Match(int(rules["rounds"]), Odds(0.2, 2.04))
        self.trained_on = TRAINED_ON[rules["beat"]]
        lowest, highest = int(rules["min-call"]), int(rules["max-call"])
        if lowest > highest:
            raise InputError(f"min-call={lowest} is above max-call={highest}: no call is legal.")
        self.trick_calls = tuple(map(str, range(lowest, highest + 1)))
        self._offered = (2 << highest) - (1 << lowest)
        self._overtrick = int(rules["overtrick"] == "0.1")
        self._bonus, self._redeal = rules["big-call-bonus"] == "on", rules["redeal"]

    def result(self, deal: Deal) -> Result:
        assert deal.play
        seats = list(zip(map(int, deal.calls), deal.play.won, strict=True))
        return Result(
            tuple(self._score(call, tricks) for call, tricks in seats),
            tuple(CALLED | MADE * (tricks >= call) for call, tricks in seats),
        )

    def _score(self, call: int, tricks: int) -> int:
        if tricks < call:
            return -10 * call
        if self._bonus and call >= 8:
            return 130
        return 10 * call + self._overtrick * (tricks - call)

    def facts(self, position: Position, deal: Deal) -> Facts:
        """Refuse a hand under which the redeal rule would throw in every deal."""
        hand = position.hand
        spades, whole = len(hand.ranks("S")), len(hand) == HAND_SIZE
        honours = [card for card in hand.cards if card[0] in "AKQJ"]
        cause = None
        if whole and not spades:
            cause = "this hand has no spade"
        elif whole and not honours and self._redeal == "no-spade-or-honour":
            cause = "this hand has no A, K, Q or J"
        elif HAND_SIZE - spades < SEATS - 1:
            cause = f"{spades} spades in this hand leave another with none"
        if cause and self._redeal != "never":
            raise InputError(
                f"{cause}, so redeal={self._redeal} would always deal again. Try --rule redeal=never."
            )
        return Facts()

    def screen(self, deals: Deals) -> None:
        if self._redeal != "never":
            kernel.screen(deals, self._redeal == "no-spade-or-honour")

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        kernel.present(deals, slates, step, self._offered, thinking)

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals, self._overtrick, self._bonus)
