"""An observation's features, worked out from a player's `View` in plain Python.

This lets a bot that was trained in `Env` play anywhere else. The tests also check the compiled observations
against it.
"""

from collections import Counter
from collections.abc import Sequence

from cbsim.games.game import Game
from cbsim.kernel.layout import SEATS
from cbsim.rules.actions import ActionKind
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.view import View, position_of
from cbsim.tables.batch import points_in_a_stake
from cbsim.tables.features import PLAYERS, SEAT_NAMES
from cbsim.tables.layout import LARGEST_COUNT


def features_in(game: Game, view: View, giving: Sequence[Card] = ()) -> Counter[str]:
    """Return the features' values by name. `giving` has any cards of a pass that are already chosen."""
    position = position_of(game.rules, view)
    rules, me = game.for_deal(game.inference.setup(position)).rules, view.seat - 1
    players = [PLAYERS[(seat - me) % SEATS] for seat in range(SEATS)]
    scoring, stake = rules.scoring, points_in_a_stake(rules) * rules.scoring.unit
    found = Counter(
        [
            f"decision:{view.decision}",
            f"seat:{SEAT_NAMES[me]}",
            f"trump:{view.trump}",
            f"turned:{view.turned}",
            f"passes-to:{PLAYERS[rules.trick_rules.pass_distance]}",
            *(f"hand:{card}" for card in view.hand),
            *(f"passed:{card}" for card in (*view.passed, *giving)),
            *(f"received:{card}" for card in view.received),
            *(f"trick:{card}" for card in view.trick),
            *(
                f"played:{players[seat - 1]}:{card}"
                for card, seat in zip(view.played, view.played_by, strict=True)
            ),
            *(
                f"meld:{players[seat]}:{card}"
                for seat, cards in enumerate(view.meld or ())
                for card in cards or ()
            ),
        ]
    )
    found.subtract(f"hand:{card}" for card in giving)
    found["round"] = min(view.round, LARGEST_COUNT)
    totals = position.standing.totals
    for seat, player in enumerate(players):
        found[f"won:{player}"] = view.won[seat]
        found[f"points:{player}"] = view.points[seat] // scoring.point_value
        found[f"total:{player}"] = max(-LARGEST_COUNT, min(totals[seat] // stake, LARGEST_COUNT))
        found[f"bags:{player}"] = view.bags[seat]

    for state, call in (
        DealLog.dealt(rules, None, view.turned, Standing(totals)).after_calls(view.calls).turns
    ):
        player = players[state.to_move]
        found[f"calls:{player}"] += call.kind is not ActionKind.LOOK
        found[f"called:{player}:{call}"] = 1
        if call.kind is ActionKind.BID:
            found[f"bid:{player}"] = min(call.amount // scoring.point_value, LARGEST_COUNT)

    play = rules.new_play(view.trump)
    suit_of = play.ranking.suit
    trick_size = (len(view.played) - len(view.trick)) // max(sum(view.won), 1) or SEATS
    for turn, (card, seat) in enumerate(zip(view.played, view.played_by, strict=True)):
        led = suit_of[view.played[turn - turn % trick_size]]
        if suit_of[card] != led:
            found[f"void:{players[seat - 1]}:{led}"] = 1
    if view.trick:
        winning = play.winning_card(view.trick)
        seat = view.played_by[view.trick.index(winning) - len(view.trick)]
        found.update([f"led:{suit_of[view.trick[0]]}", f"winning:{winning}", f"winner:{players[seat - 1]}"])
    return found
