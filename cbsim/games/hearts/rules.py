"""Hearts.

Four players hold thirteen cards each, with no partners and no trumps. Each passes three cards: to the left,
to the right, across, and then not at all, in rotation.

The two of clubs opens. Follow suit if able. No points may be discarded on the first trick, and a heart may
not be led until one has been played, unless the hand has nothing else.

Each heart taken is a point, and the queen of spades thirteen. A seat that takes all 26 shoots the moon: it
takes 26 off its score, or if its score is under 26, the others add 26. The match ends when a score reaches
100, and the lowest wins.

Some tables take ten off for the jack of diamonds. A seat can shoot the moon without it.

Scoring is given each seat's points and who took `TrickRules.bonus_card`, but not who took any other card. So
a rule about another card also needs the shared card play to record its taker. A rule that changes what a deal
adds to the totals must be allowed for in `_deals_played`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from cbsim.errors import AgainstTheRules, reading, unknown
from cbsim.phrases import phrase
from cbsim.rules.actions import Action, Decision, ways_to_give
from cbsim.rules.cards import WHOLE_SUIT
from cbsim.rules.house_rules import HouseRule, HouseRules, Pattern, Rulebook, switch_rule, target_rule
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec, Rules, State
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.trick_rules import LEAD_BROKEN, NO_TRUMPS, TrickRules

HAND_SIZE = 13
PASS_SIZE = 3
ALL_POINTS = 26
POINTS_A_DEAL = 9  # about what the highest total gains, which gives a match's usual length
OPENING_LEAD = "2C"
BONUS_CARD, BONUS = "JD", 10
MOST_MOONS = 2  # the most moons that are allowed for, when the totals are used to count the deals so far
DIRECTIONS = ("left", "right", "across", "none")  # of the pass, in the usual order of the deals
ANY_MOON, OWN_MOON, TOOK_BONUS = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1, FIRST_GAME_EVENT << 2

_MOON = {
    "subtract": "the shooter takes off 26, or with a score under 26 the others add it",
    "add": "the others add 26",
}
_PASSES = {",".join(DIRECTIONS): "each in turn", "left": "always to the left", "none": "no passing"}


def _read_passes(text: str) -> str | None:
    return text if set(text.split(",")) <= set(DIRECTIONS) else None


RULEBOOK = Rulebook(
    (
        switch_rule("queen-breaks", "Hearts may be led once the queen of spades is played"),
        HouseRule("moon", "subtract", _MOON, "When one seat takes every point"),
        switch_rule("jack", f"The jack of diamonds takes off {BONUS}"),
        switch_rule("first-trick-points", "Points may be discarded on the first trick"),
        HouseRule(
            "passes",
            ",".join(DIRECTIONS),
            _PASSES,
            "Where the cards go, deal by deal",
            Pattern("a list of left, right, across and none, as in left,right", _read_passes, is_list=True),
        ),
        target_rule(100, 1000),
    ),
    presets={"standard": {}, "app": {"moon": "add"}},
)


class HeartsRules(Rules):
    # Hearts go in slot 0, because they are the suit that must be broken.
    spec = GameSpec(
        "hearts",
        "Hearts",
        RULEBOOK,
        decisions=(Decision.PASS,),
        parts=("direction", "passed", "received"),
        has_trumps=False,
        suit_in_slot_0="H",
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        directions = house["passes"].split(",")
        self.direction: str = setup.get("direction") or directions[0]
        if self.direction not in DIRECTIONS:
            with reading("direction"):
                raise unknown("direction", self.direction, DIRECTIONS)
        if self.direction not in directions:
            raise AgainstTheRules(
                phrase("no deal has the direction {} under {}.", self.direction, house.setting("passes")),
                "direction",
            )
        if set(directions) == {"none"}:
            self.decisions = ()
        self.public_setup = {"direction": self.direction}
        seats_to_the_left = {"left": 1, "right": self.players - 1, "across": self.players // 2, "none": 0}
        self.pass_distance = seats_to_the_left[self.direction]
        self.moon_subtracts = house["moon"] == "subtract"
        code = self.ranking(self.spec.suit_in_slot_0).code
        self.trick_rules = TrickRules(
            HAND_SIZE,
            ruff=NO_TRUMPS,
            trump_lead=LEAD_BROKEN,
            opening_lead=code[OPENING_LEAD],
            no_points_on_first_trick=not house.is_on("first-trick-points"),
            pass_distance=self.pass_distance,
            low_wins=True,
            ducking=True,
            has_points=True,
            trump_counters=WHOLE_SUIT,
            big_counter=code["QS"],
            big_counter_points=13,
            big_counter_breaks=house.is_on("queen-breaks"),
            bonus_card=code[BONUS_CARD] if house.is_on("jack") else 0,
        )
        self.scoring = Scoring(
            stake=2,
            strong_loses=0.18,
            events=("moon", "own_moon", "jack") if house.is_on("jack") else ("moon", "own_moon"),
            distribution=Distribution("points", ALL_POINTS),
            largest_prize=ALL_POINTS,
            reads_totals=True,
            bonus_points=-BONUS,
            bonus_cards=(BONUS_CARD,) if house.is_on("jack") else (),
        )
        target = int(house["target"])
        setups = tuple({"direction": direction} for direction in directions)
        self.match = Match(
            target // POINTS_A_DEAL + 1,
            MatchOdds(floor=71, growth=5.24),
            target,
            setups=setups,
            count_deals=self._deals_played,
        )

    def _deals_played(self, totals: Sequence[int]) -> Iterator[int]:
        """Yield each number of deals that could have produced these totals, the likeliest first.

        Every deal adds the same points to the table unless it is a moon, so fewer moons are tried first.
        """
        bonus, others = BONUS if self.trick_rules.bonus_card else 0, self.seating.size - 1
        # What the sum of the totals gains from an ordinary deal, a moon that is added, and one subtracted.
        usual, added, subtracted = (each * ALL_POINTS - bonus for each in (1, others, -1))
        # Totals such as 26, 26, 26, 0 are far likelier to be one moon than three ordinary deals.
        if sum(totals) == added and sum(total in (ALL_POINTS, usual) for total in totals) == others:
            yield 1
        # An added moon leaves every seat but one with a whole deal's points, so lower totals rule it out.
        by_moon = [added] if sorted(totals)[1] >= usual else []
        by_moon += [subtracted] if self.moon_subtracts else []
        for moons in range(MOST_MOONS + 1):
            for points in combinations_with_replacement(by_moon, moons):
                plain_deals, left_over = divmod(sum(totals) - sum(points), usual)
                if plain_deals >= 0 and not left_over:
                    yield plain_deals + moons

    def begin(self, state: State) -> State:
        return replace(state, phase=Decision.PASS) if self.pass_distance else self._start_play(state)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        return (
            super().legal_actions(state) if state.play else ways_to_give(state.held(state.mover), PASS_SIZE)
        )

    def apply(self, state: State, action: Action) -> State:
        if state.play:
            return super().apply(state, action)
        state = replace(state.after_giving(action.cards), mover=state.mover + 1)
        if state.mover < self.seating.size:  # nobody sees what it is given until all have passed
            return state
        got = tuple(state.gave[seat - self.pass_distance] for seat in self.seating.seats)
        return self._start_play(replace(state, got=got))

    def _start_play(self, state: State) -> State:
        """The holder of the two of clubs leads. If that card is unseen, seats are counted from its holder."""
        leader = next((seat for seat in self.seating.seats if OPENING_LEAD in state.hand(seat)), 0)
        return state.start_play(None, leader)

    def result(self, state: State) -> DealResult:
        assert state.play
        points, taker = state.play.points, state.play.bonus_taker
        if ALL_POINTS in points:
            subtracts = self.moon_subtracts and state.standing.totals[points.index(ALL_POINTS)] >= ALL_POINTS
            scores = [-taken if subtracts else ALL_POINTS - taken for taken in points]
            events = [ATTEMPTED | ANY_MOON | (MADE | OWN_MOON if taken else 0) for taken in points]
        else:
            scores, events = list(points), [ATTEMPTED | (0 if taken else MADE) for taken in points]
        if taker is not None:
            scores[taker] -= BONUS
            events[taker] |= TOOK_BONUS
        return DealResult(scores, events)
