"""An observation from a player's view, in plain Python. The lanes are tested against this."""

from collections import Counter
from collections.abc import Sequence

from cbsim.games.game import Game
from cbsim.games.tables.batch import points_in_a_stake
from cbsim.games.tables.features import PLAYERS, SEAT_NAMES
from cbsim.games.tables.layout import LARGEST_COUNT
from cbsim.rules.actions import ActionKind
from cbsim.rules.auction import replay_calls
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import NO_CARDS, SEATS, Card
from cbsim.rules.match import Standing
from cbsim.rules.state import new_state
from cbsim.rules.view import View, position_of


def features_in(game: Game, view: View, giving: Sequence[Card] = ()) -> Counter[str]:
    """Return the values of the features by name, with these cards of a pass already chosen."""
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

    turns, _ = replay_calls(new_state(rules, NO_CARDS, view.turned, Standing(totals)), view.calls)
    for state, call in turns:
        player = players[state.to_move]
        found[f"calls:{player}"] += call.kind is not ActionKind.LOOK
        found[f"called:{player}:{call}"] = 1
        if call.kind is ActionKind.BID:
            found[f"bid:{player}"] = min(call.amount // scoring.point_value, LARGEST_COUNT)

    play = CardPlay(rules.trick_rules, rules.ranking(view.trump or rules.spec.suit_in_slot_0))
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
