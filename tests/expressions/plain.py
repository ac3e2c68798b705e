"""The plain twin of the expression language: Python itself works an expression out, from a `State`.

It shares no code with the compiler. Numbers are exact fractions, and a hand is a list of cards.
"""

import ast
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

from cbsim.games.euchre.rules import maker_of, making_call
from cbsim.rules.actions import NILS, Decision
from cbsim.rules.cards import RANKS, SUIT_NAMES, SUITS, suit_of, without
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE
from cbsim.rules.trick_rules import NO_TRUMPS

TURNS = {"me": 0, "next": 1, "across": 2, "partner": 2, "prev": 3}
SHARED = {"score", "margin", "made", "needs", "total", "bags", "march", "euchred", "euchres", "set", "sets"}


class _Exact(ast.NodeTransformer):
    """Makes numbers fractions, and the test in `count(...)` a function of the card."""

    def visit_Constant(self, node):
        if isinstance(node.value, str | bool):
            return node
        return ast.Call(ast.Name("Fraction", ast.Load()), [ast.Constant(str(node.value))], [])

    def visit_Call(self, node):
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or node.func.attr
        if name == "count" and not isinstance(node.args[0], ast.Constant):
            card = ast.arguments([], [ast.arg("card")], None, [], [], None, [])
            node.args = [ast.Lambda(card, node.args[0])]
        if name == "round":
            node.func = ast.Name("rounded", ast.Load())
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        node.left = ast.Call(ast.Name("Fraction", ast.Load()), [node.left], [])  # since int / int is a float
        return node


def evaluate(text, names):
    tree = ast.fix_missing_locations(_Exact().visit(ast.parse(text, mode="eval")))
    helpers = {"Fraction": Fraction, "rounded": lambda x, digits=0: round(Fraction(x), int(digits))}
    return eval(compile(tree, "<expression>", "eval"), names | helpers)


class Cards:
    """One seat's cards and facts. `trump` is None if no suit counts as trumps."""

    def __init__(self, rules, cards, trump, about_card=lambda card: {}, **facts):
        self.rules, self.cards, self.trump, self.about_card = rules, list(cards), trump, about_card
        self.follows = (
            rules.ranking(trump).suit if trump else {card: suit_of(card) for card in rules.pack.bit}
        )
        self.lengths = Counter(self.follows[card] for card in self.cards)
        sides = [self.lengths[suit] for suit in SUITS if suit != trump]
        trumps = (
            sorted(rules.ranking(trump).of_suit[trump], key=rules.ranking(trump).height.get) if trump else []
        )
        self.facts = {
            "trumps": self.lengths[trump],
            "top_trumps": self.count(" ".join(trumps[-4:])),
            "shortest": min(sides),
            "longest": max(sides),
            "voids": sides.count(0),
            "singletons": sides.count(1),
            "honours": sum(card[0] in "AKQJ" for card in self.cards),
        }
        for suit, name in SUIT_NAMES.items():
            self.facts[name] = sum(suit_of(card) == suit for card in self.cards)
            self.facts[f"top_{name}"] = self.count(" ".join(rank + suit for rank in "AKQJ"))
        for rank, name in zip("AKQJT", ("aces", "kings", "queens", "jacks", "tens"), strict=True):
            self.facts[name] = sum(card[0] == rank for card in self.cards)
        if rules.spec.name == "euchre":
            right, left = trumps[-1] in self.cards, trumps[-2] in self.cards
            self.facts |= {"right_bower": right, "left_bower": left, "bowers": right + left}
        if rules.spec.name == "pinochle":
            melds = {suit: rules.meld_points(self.cards, suit) for suit in SUITS} if len(cards) < 20 else {}
            self.facts |= {"best_meld": max(melds.values(), default=0), "meld": melds.get(trump)}
        self.facts |= facts

    def card(self, card):
        ranking = self.rules.ranking(self.trump or "S")
        in_suit = [other for other in self.cards if self.follows[other] == self.follows[card]]
        play = self.rules.new_play(self.trump)
        return SimpleNamespace(
            rank=RANKS.index(card[0]) + 2,
            suit=self.follows[card],
            trump=self.follows[card] == self.trump,
            above=sum(other in ranking.above[card] for other in self.cards),
            touches=any(len(ranking.above[other]) == len(ranking.above[card]) + 1 for other in in_suit),
            top=RANKS.index(min(in_suit, key=lambda other: len(ranking.above[other]))[0]) + 2,
            length=self.lengths[self.follows[card]],
            points=play.points_of(card) * self.rules.scoring.point_value,
            **self.about_card(card),
        )

    def count(self, wanted):
        if callable(wanted):
            return sum(bool(wanted(self.card(card))) for card in self.cards)
        return sum(card in wanted.split() for card in self.cards)


class Side:
    """One seat or several, whose facts add up."""

    def __init__(self, members, partners):
        self._members, self._partners = members, partners

    def __getattr__(self, name):
        values = [member.facts[name] for member in self._members]
        is_score = name == "points" and not self._members[0].rules.trick_rules.has_points
        return min(values) if (name in SHARED or is_score) and self._partners else sum(values)

    def count(self, wanted):
        return sum(member.count(wanted) for member in self._members)

    def __contains__(self, text):
        held = Counter(card for member in self._members for card in member.cards)
        return Counter(text.split()) <= held


def _names(state, me, by_seat, **shared):
    rules, partners = state.rules, state.rules.seating.partners
    ours = rules.seating.side_of(me)
    holders = {name: [(me + turn) % 4] for name, turn in TURNS.items()}
    holders |= {f"seat{seat + 1}": [seat] for seat in range(4)}
    holders |= {"dealer": [3], "us": ours, "them": [seat for seat in range(4) if seat not in ours]}
    names = {name: Side([by_seat[seat] for seat in seats], partners) for name, seats in holders.items()}
    turned = {
        "turned": suit_of(state.turned) if state.turned else "none",
        "turned_rank": RANKS.index(state.turned[0]) + 2 if state.turned else 0,
    }
    table = {"hand_size": rules.trick_rules.hand_size, "direction": rules.public_setup.get("direction")}
    return names | by_seat[me].facts | turned | table | {"count": by_seat[me].count} | shared


def _auction_facts(state, seat):
    """Return what the calls so far say of a seat."""
    rules, facts = state.rules, {"seat": seat + 1}
    if rules.spec.bids_tricks:
        amounts = [call.amount for call in state.calls] + [0] * 4
        nil = seat < len(state.calls) and state.calls[seat] in NILS
        return facts | {"call": amounts[seat], "calls": sum(amounts[:seat]), "nil": nil}
    if rules.spec.name == "euchre":
        maker = bool(state.trump) and maker_of(state) == seat
        alone = maker and making_call(state).alone
        return facts | {"maker": maker, "alone": alone, "call": 5 if alone else 3 * maker}
    if rules.spec.name == "pinochle":
        auction = rules.auction(state.calls)
        facts |= {"maker": auction.holder == seat, "call": auction.contract * (auction.holder == seat)}
        if state.play:
            facts["meld"] = rules.meld_points(state.hand(seat), state.trump)
    return facts


def names_in_deal(state, me):
    """Return the names for a deal that has been played to its end."""
    rules, result = state.rules, state.result()
    unit, has_trumps = rules.scoring.unit, rules.trick_rules.ruff != NO_TRUMPS
    trump = (suit_of(state.turned) if state.turned else state.trump) if has_trumps else None
    events = {"made": MADE} | {key: FIRST_GAME_EVENT << n for n, key in enumerate(rules.scoring.events)}
    events |= {"moon": events["own_moon"]} if "moon" in events else {}
    by_seat = []
    for seat in range(4):
        score = Fraction(result.scores[seat], unit)
        rivals = [result.scores[other] for other in range(4) if rules.seating.are_opponents(seat, other)]
        facts = _auction_facts(state, seat) | {
            "tricks": state.play.won[seat] if state.play else 0,
            "score": score,
            "margin": rules.margins.sign * (score - Fraction(sum(rivals), unit * len(rivals))),
            "points": state.play.points[seat] * rules.scoring.point_value
            if rules.trick_rules.has_points
            else score,
            **{name: bool(result.events[seat] & bit) for name, bit in events.items()},
        }
        cards = Cards(rules, state.dealt[seat], trump, **facts)
        if rules.spec.name == "pinochle":  # no suit is trump in a hand as it was dealt, unless that is asked
            plain = Cards(rules, state.dealt[seat], None).facts
            cards.facts |= {name: plain[name] for name in ("shortest", "longest", "voids", "singletons")}
        by_seat.append(cards)
    return _names(state, me, by_seat, trump=state.trump or "none")


def names_in_sight(state, trump=None, given=()):
    """Return the names for the seat to move, with only its own cards. It has picked `given` to pass."""
    rules, me, play = state.rules, state.to_move, state.play
    if rules.trick_rules.ruff != NO_TRUMPS:
        trump = trump or state.trump or (state.turned and suit_of(state.turned))
    held = without(state.held(me), given)
    is_out = state.turned and rules.turned_from == rules.seating.stock and not (play and any(state.got))
    gone = [*(play.cards if play else ()), *([state.turned] if is_out and state.turned not in held else ())]
    unseen = Cards(rules, without(rules.pack.cards, [*held, *gone]), trump)

    def in_play(card):
        suit, leads = (
            play.ranking.suit[card],
            zip(play.cards[:: play.trick_size], play.seats[:: play.trick_size], strict=True),
        )
        return {
            "wins": play.would_win(card),
            "master": play.ranking.above[card].isdisjoint(unseen.cards),
            "unseen": unseen.lengths[suit],
            "partner_led": any(
                play.ranking.suit[led] == suit and seat == (me + 2) % 4 for led, seat in leads
            ),
        }

    by_seat = [
        Cards(
            rules,
            held if seat == me else (),
            trump,
            in_play if play else lambda card: {},
            **_seat_in_sight(state, seat),
        )
        for seat in range(4)
    ]
    shared = {"trump": trump or "none", "unseen": Side([unseen], False)}
    if rules.spec.name == "euchre":
        shared["second_round"] = state.decision is Decision.CALL and len(state.calls) >= 4 and not state.trump
    return _names(state, me, by_seat, **shared, **(_trick_facts(state) if play else {}))


def _seat_in_sight(state, seat):
    rules, play = state.rules, state.play
    facts = _auction_facts(state, seat)
    facts |= {
        "total": Fraction(state.standing.totals[seat], rules.scoring.unit),
        "bags": state.standing.bags[seat],
    }
    if not play:
        return facts
    facts |= {"tricks": play.won[seat], "points": play.points[seat] * rules.scoring.point_value}
    side = rules.seating.side_of(seat)
    if rules.spec.bids_tricks:
        bidders = [each for each in side if state.calls[each] not in NILS]
        goal, taken = (
            sum(state.calls[each].amount for each in bidders),
            sum(play.won[each] for each in bidders),
        )
        made = play.won[seat] == 0 if facts["nil"] else rules.trick_rules.makes(goal, taken)
    elif rules.spec.name == "pinochle":
        auction = rules.auction(state.calls)
        declarers = rules.seating.side_of(auction.holder)
        goal = auction.contract - sum(rules.meld_points(state.hand(each), state.trump) for each in declarers)
        goal = goal if seat in declarers else 26 * rules.scale - goal
        taken = sum(play.points[each] for each in side) * rules.scale
        made = taken >= goal
    else:
        goal, taken = rules.trick_rules.hand_size // 2 + 1, sum(play.won[each] for each in side)
        made = taken >= goal
    return facts | {"needs": max(goal - taken, 0), "made": made}


def _trick_facts(state):
    play, me = state.play, state.to_move
    trick, seats = play.trick, play.seats[len(play.seats) - len(play.trick) :]
    led = play.ranking.suit[trick[0]] if trick else "none"
    winner = seats[trick.index(play.winning_card(trick))] if trick else None
    return {
        "trick": play.trick_number,
        "place": (me - seats[0]) % 4 + 1 if trick else 1,
        "led": led,
        "void": bool(trick) and all(play.ranking.suit[card] != led for card in state.held(me)),
        "partner_wins": state.rules.seating.partners and winner == (me + 2) % 4,
        "trick_points": sum(map(play.points_of, trick)) * state.rules.scoring.point_value,
    }
