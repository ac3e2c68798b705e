"""The card networks' inputs, worked out slowly from a plain state, as an oracle for the kernel's.

A suit is a list of strengths, from high to low. In a pack with two of each card, a second copy is one weaker.
"""

from collections import Counter

from cbsim.games.euchre.rules import maker_of, making_call
from cbsim.rules.actions import NILS
from cbsim.rules.cards import SUIT_SHIFT, SUITS, without

YES = 12
OTHERS = {"LEFT": 1, "ACROSS": 2, "RIGHT": 3}
EVERYONE = {"OWN": 0, **OTHERS}


def by_slot(ranking, cards):
    suits = [[], [], [], []]
    for card, copies in Counter(cards).items():
        slot = SUITS.index(ranking.suit[card]) ^ SUITS.index(ranking.trump)
        suits[slot] += [ranking.height[card].bit_length() - 1 - copy for copy in range(copies)]
    return [sorted(suit, reverse=True) for suit in suits]


def nth(cards, index):
    return cards[index] if -len(cards) <= index < len(cards) else None


def over(cards, card):
    return [] if card is None else [other for other in cards if other > card]


def count_over(cards, card, limit):
    return limit if card is None else min(len(over(cards, card)), limit)


def under_input(cards, card):
    return 0 if card is None else 3 * min(sum(other < card for other in cards), 8)


def unbeaten(held, rivals):
    return [card for card in held if not over(rivals, card)]


def top_sequence(cards, rivals):
    return [card for card in cards if not any(card <= rival < cards[0] for rival in rivals)]


def shifted_bags(state, seat):
    """Networks know of ten bags, so they are shown as many as leave the same room."""
    limit, bags = state.rules.scoring.bag_limit, state.standing.bags[seat]
    if limit and not state.rules.scoring.bag_penalty:
        return max(bags - limit, 0)
    return max(10 - (limit - bags), 0) if limit else bags


def bids_and_goals(state):
    """Return each seat's bid, with None for nil, and what its side needs."""
    rules, amounts = state.rules, [call.amount for call in state.calls]
    if rules.spec.name in ("callbreak", "ohhell"):
        return amounts, amounts
    if rules.spec.name == "spades":
        bids = [None if call in NILS else call.amount for call in state.calls]
        return bids, [sum(amounts[member] for member in rules.seating.side_of(seat)) for seat in range(4)]
    if rules.spec.name == "euchre":
        bid = 5 if making_call(state).alone else 3
        return [bid * (seat == maker_of(state)) for seat in range(4)], [3] * 4
    if rules.spec.name == "pinochle":
        auction = rules.auction(state.calls)
        side = auction.holder, auction.holder ^ 2
        needed = auction.contract - sum(rules.meld_points(state.hand(seat), state.trump) for seat in side)
        needed //= rules.scale
        goals = [needed if seat in side else 26 - needed for seat in range(4)]
        return [5 * (seat == auction.holder) for seat in range(4)], goals
    return [0] * 4, [7 if rules.spec.name == "whist" else 0] * 4


def with_possible_cards(game, turns):
    """Yield each state of the play, with the cards that each seat could hold and have played as it did."""
    possible = None
    for state, action in turns:
        if state.decision != "card":
            continue
        play = state.play
        if possible is None:
            constraints = game.inference.public_constraints(state)
            pack = set(play.ranking.code)
            dealers = {*constraints.known[3], *constraints.denied.get(0, ())}
            possible = [set() if seat in play.absent else pack - dealers for seat in range(3)]
            possible.append(set() if 3 in play.absent else pack)
        yield state, possible
        card, seat = action.card, play.to_play
        possible[seat] = {other for other in possible[seat] if card in play.legal([card, other])}


class Turn:
    """What the seat to play can see. Other seats are counted in turns after it."""

    def __init__(self, game, state, possible):
        self.state, self.play, self.rules = state, state.play, state.play.rules
        play, ranking, pack = state.play, state.play.ranking, game.rules.pack
        self.me, self.place = play.to_play, len(play.codes) % 4
        constraints = game.inference.public_constraints(state)
        unplayed = by_slot(ranking, without(pack.cards_in(pack.whole), [*play.cards, *constraints.out]))
        legal = [action.card for action in state.legal_actions()]
        self.held = by_slot(ranking, state.held(self.me))
        self.legal = by_slot(ranking, legal)
        self.winners = by_slot(ranking, [card for card in legal if play.would_win(card)])
        self.unseen = [list(without(unplayed[slot], self.held[slot])) for slot in range(4)]
        self.may_hold = {}
        for turns in range(1, 4):
            cards = by_slot(ranking, [*possible[self.seat(turns)]] * pack.copies)
            self.may_hold[turns] = [[c for c in self.unseen[slot] if c in cards[slot]] for slot in range(4)]
        self.later = range(1, 4 - self.place)
        self.threats = [
            [card for card in self.unseen[slot] if any(card in self.may_hold[t][slot] for t in self.later)]
            for slot in range(4)
        ]
        self.counters = by_slot(ranking, [card for card in pack.bit if play.points_of(card)])
        self.big = by_slot(ranking, [card for card in pack.bit if play.points_of(card) > 1])
        self.bonus = [[], [], [], []]  # as the networks that know of it see it
        on_the_table = by_slot(ranking, set(play.trick))
        self.led = ranking.code[play.trick[0]] >> SUIT_SHIFT if play.trick else None
        self.best_led = on_the_table[self.led][0] if play.trick else None
        self.best_ruff = None
        self.winner = self.me
        if play.trick:
            winning = play.winning_card(play.trick)
            self.winner = play.seats[-len(play.trick) :][play.trick.index(winning)]
            if self.led != 0 and play.is_trump(winning):
                self.best_ruff = on_the_table[0][0]

    def seat(self, turns):
        return (self.me + turns) % 4

    def candidates(self, slot, may_want_to_lose):
        return self._to_win_or_lose(slot) if may_want_to_lose else self._to_win(slot)

    def _to_win(self, slot):
        winners, low, found = self.winners[slot], nth(self.legal[slot], -1), []
        for number in 1, 2, 3:
            sequence = (
                winners[-1:]
                if number == 3 and low not in winners
                else top_sequence(winners, self.threats[slot])
            )
            found.append(nth(sequence, -1 if self.place else 0))
            winners = list(without(winners, sequence))
            low = None if low in sequence else low
        return [low, *found]

    def _to_win_or_lose(self, slot):
        legal, winners = self.legal[slot], self.winners[slot]
        between = legal[1:-1]
        if winners and winners != legal:
            lower, top = winners[-1], winners
        else:
            big = [card for card in between if card in self.big[slot]]
            counters = [card for card in between if card in self.counters[slot]]
            lower, top = nth(big or counters or between, -1), top_sequence(legal, self.unseen[slot])
        if (bonus := nth(self.bonus[slot], 0)) in between and (bonus in winners or winners in ([], legal)):
            lower = bonus
        upper = nth(without(legal, [*top, bonus]), 0)
        return [
            legal[-1] if len(legal) > 1 else None,
            nth(legal, 0),
            upper if upper in between and upper != lower else None,
            lower if lower in between else None,
        ]

    def suit_inputs(self, slot, candidates):
        held, unseen, threats = self.held[slot], self.unseen[slot], self.threats[slot]
        middle = candidates[3] if candidates[2] is None else candidates[2]
        big = self.big[slot]
        inputs = {
            "LENGTH": 2 * len(held),
            "UNSEEN": 2 * len(unseen),
            "AT_MOST_ONE_CARD": YES * (len(held) <= 1),
            "MASTERS": 4 * len(unbeaten(held, unseen)),
            "THREATS_OVER_CANDIDATE_1": 4 * count_over(threats, candidates[1], 5),
            "CANDIDATE_1_IS_SAFE": YES * (count_over(threats, candidates[1], 5) == 0),
            "THREATS_OVER_CANDIDATE_2": 3 * count_over(threats, candidates[2], 7),
            "THREATS_OVER_CANDIDATE_3": 2 * count_over(threats, candidates[3], 10),
            "UNSEEN_OVER_LOWEST": 2 * len(over(unseen, held[-1])),
            "HAS_CANDIDATE_1": YES * (candidates[1] is not None),
            "UNSEEN_OVER_TOP": 4 * count_over(unseen, held[0], 5),
            "UNSEEN_OVER_SECOND": 3 * count_over(unseen, nth(held, 1), 7),
            "UNSEEN_OVER_THIRD": 3 * count_over(unseen, nth(held, 2), 8),
            "NONE_UNSEEN": YES * (not unseen),
            "LATER_SEAT_MAY_RUFF": YES
            * any(self.may_hold[t][0] and not self.may_hold[t][slot] for t in self.later),
            "IS_LED": YES * (slot == self.led),
            "HELD_UNDER_ALL_UNSEEN": 6 * min(sum(card < unseen[-1] for card in held), 3) if unseen else 0,
            "UNSEEN_UNDER_LOWEST": under_input(unseen, held[-1]),
            "UNSEEN_UNDER_MIDDLE_CANDIDATE": under_input(unseen, middle),
            "CAN_WIN": YES * bool(self.winners[slot]),
            "LOWEST_WINS": YES * (held[-1] in self.winners[slot]),
            "BIG_COUNTER_RISK": 8 + 8 * len(over(held, big[0])) if big and big[0] in unseen else 0,
            "HOLDS_BIG_COUNTER": YES * any(card in held for card in big),
        }
        for name, turns in OTHERS.items():
            cards = self.may_hold[turns][slot]
            inputs[f"{name}_MAY_HOLD"] = 2 * len(cards)
            inputs[f"{name}_IS_VOID"] = YES * (not cards)
            inputs[f"{name}_MAY_BEAT_TOP"] = YES * bool(over(cards, held[0]))
        for number, card in enumerate(candidates):
            inputs[f"CANDIDATE_{number}_POINTS"] = YES * (card in self.counters[slot]) + YES * (card in big)
        return inputs

    def seat_inputs(self):
        return self._needs() | self._hand() | self._trick()

    def _needs(self):
        play, rules = self.play, self.rules
        bids, goals = bids_and_goals(self.state)
        tricks_left = rules.hand_size - sum(play.won)
        taken, reach, scale = (
            (play.points, 2 * tricks_left + 6, 1) if rules.has_points else (play.won, tricks_left, 4)
        )
        inputs = {"BIAS": 16, "TRICKS_LEFT": 2 * tricks_left}
        for name, seat in [
            *((name, self.seat(turns)) for name, turns in EVERYONE.items()),
            ("WINNER", self.winner),
        ]:
            side = (seat, seat ^ 2) if rules.partners else (seat,)
            need = goals[seat] - sum(taken[member] for member in side if bids[member] is not None)
            if rules.low_wins:
                ducks = play.points[seat] > 0
            else:
                ducks = (
                    play.won[seat] == bids[seat]
                    if rules.exact_bids
                    else bids[seat] is None and not play.won[seat]
                )
            inputs[f"{name}_NEED"] = scale * need if 0 < need <= reach else 0
            inputs[f"{name}_BID"] = 3 * (bids[seat] or 0) if 0 < need <= reach else 0
            inputs[f"{name}_DUCKS"] = YES * ducks
            inputs[f"{name}_POINTS"] = play.points[seat]
        inputs["NEEDS_NOTHING"] = YES * (inputs["OWN_NEED"] == 0)
        inputs["NEEDS_ONE_TRICK"] = YES * (inputs["OWN_NEED"] == 4)
        return inputs

    def _hand(self):
        suits = list(zip(self.held, self.unseen, strict=True))
        (trumps, their_trumps), *side_suits = suits
        return {
            "TRUMPS": 3 * len(trumps),
            "UNSEEN_TRUMPS": 2 * len(their_trumps),
            "MASTER_TRUMPS": 5 * len(unbeaten(trumps, their_trumps)),
            "NO_UNSEEN_TRUMPS": YES * (not their_trumps),
            **{f"{name}_MAY_HOLD_TRUMPS": 2 * len(self.may_hold[t][0]) for name, t in OTHERS.items()},
            "UNSEEN_OVER_TOP_TRUMP": 4 * count_over(their_trumps, nth(trumps, 0), 5),
            "UNSEEN_OVER_SECOND_TRUMP": 3 * count_over(their_trumps, nth(trumps, 1), 7),
            "SIDE_MASTERS": 4 * sum(len(unbeaten(held, unseen)) for held, unseen in side_suits),
            "SIDE_SECOND_BEST": 4
            * sum(len(over(unseen, card)) == 1 for held, unseen in side_suits for card in held),
            "RUFFING_CHANCES": 4
            * sum(max(min(len(unseen) - 1, 3) - len(held), 0) for held, unseen in side_suits),
            "EXIT_CARDS": 3 * sum(card < unseen[-1] for held, unseen in suits if unseen for card in held),
            "UNSEEN_UNDER_LOWEST_CARDS": sum(under_input(unseen, nth(held, -1)) for held, unseen in suits)
            // 2,
            "HOLDS_BIG_COUNTER": YES * any({*self.big[slot]} & {*self.held[slot]} for slot in range(4)),
            "BIG_COUNTER_UNSEEN": YES * any({*self.big[slot]} & {*self.unseen[slot]} for slot in range(4)),
        }

    def _trick(self):
        led, in_trick = self.led, sum(map(self.play.points_of, self.play.trick))
        follows = led is not None
        return {
            "UNSEEN_OF_SUIT_LED": 2 * len(self.unseen[led]) if follows else 0,
            "THREATS_OVER_BEST_LED": 6 * count_over(self.threats[led], self.best_led, 3) if follows else 0,
            "LATER_SEAT_VOID_IN_SUIT_LED": YES
            * (follows and any(not self.may_hold[t][led] for t in self.later)),
            "IS_RUFFED": YES * (self.best_ruff is not None),
            "PARTNER_IS_WINNING": YES * (self.rules.partners and self.winner == self.seat(2)),
            "THREATS_OVER_BEST_RUFF": 4 * count_over(self.threats[0], self.best_ruff, 5),
            "POINTS_IN_TRICK": min(4 * in_trick, 16 + in_trick),
        }
