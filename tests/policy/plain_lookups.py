"""The lookup networks' inputs for the play, worked out slowly from a plain state, as in `plain_cards.py`."""

from cbsim.rules.trick_rules import BEAT_NEVER, NO_TRUMPS
from tests.policy.plain_cards import (
    EVERYONE,
    OTHERS,
    Turn,
    bids_and_goals,
    by_slot,
    nth,
    over,
    shifted_bags,
    unbeaten,
)


def facts(*truths):
    return sum(bool(truth) << bit for bit, truth in enumerate(truths))


def two_counts(first, second):
    return min(first, 3) + 4 * min(second, 3)


def clipped(number, most=15):
    return max(0, min(number, most))


class LookupTurn(Turn):
    def __init__(self, game, state, possible, features):
        super().__init__(game, state, possible)
        self.ducking = features.ducking
        if features.has_bonus_card and self.rules.bonus_card:
            self.bonus = by_slot(self.play.ranking, ["JD"])
        self.left = self.rules.hand_size - sum(self.play.won)
        self.bids, self.goals = bids_and_goals(state)
        passed = by_slot(self.play.ranking, state.gave[self.me] if features.recalls_pass else ())
        self.given = [[card for card in passed[slot] if card in self.unseen[slot]] for slot in range(4)]
        for slot in range(4):
            for turns in {1, 2, 3} - {self.rules.pass_distance}:
                self.may_hold[turns][slot] = [
                    c for c in self.may_hold[turns][slot] if c not in self.given[slot]
                ]
            self.threats[slot] = [
                c for c in self.threats[slot] if any(c in self.may_hold[t][slot] for t in self.later)
            ]
        self.follows = bool(self.place and self.held[self.led])
        self.slots = [self.led if self.follows else 0, 1, 2, 3]  # of each section

    def section_candidates(self, section):
        can_discard = self.place and not self.follows and any(self.legal[1:])
        wastes_a_trump = not section and can_discard and not self.winners[0] and not self.ducking
        if (section and self.follows) or (wastes_a_trump and self.rules.ruff != NO_TRUMPS):
            return [None] * 4
        return self.candidates(self.slots[section], self.ducking)

    def held_among(self, slot, positions):
        """Return whether each of these cards is held, counting the suit's unplayed ones from the top."""
        unplayed = sorted(self.held[slot] + self.unseen[slot], reverse=True)
        return facts(*(nth(unplayed, position) in self.held[slot] for position in positions))

    def beaters(self, slot):
        def beats(turns, card):
            return self.may_hold[turns][slot] if card is None else over(self.may_hold[turns][slot], card)

        held = self.held[slot]
        return facts(*(beats(turns, nth(held, 0)) for turns in (1, 2, 3)), beats(1, nth(held, -1)))

    def may_ruff(self, turns, slot):
        return self.may_hold[turns][0] and not self.may_hold[turns][slot]

    def under(self, slot, index):
        card = nth(self.held[slot], index)
        return 0 if card is None else sum(other < card for other in self.unseen[slot])

    def section_inputs(self, section):
        slot, candidates = self.slots[section], self.section_candidates(section)
        held, unseen, given = self.held[slot], self.unseen[slot], self.given[slot]
        big, bonus = nth(self.big[slot], 0), nth(self.bonus[slot], 0)

        def whereabouts(wanted):
            if wanted not in held + unseen:
                return 0
            place = 1 if wanted in held else 11 if over(held, wanted) else 6
            return place + min(sum(card < wanted for card in held), 4)

        def takers(wanted):
            return facts(
                *(
                    card is not None and (card >= wanted if wanted in unseen else card == wanted)
                    for card in candidates
                )
            )

        def threats_over(card):
            return len(self.threats[slot] if card is None else over(self.threats[slot], card))

        play = self.play
        first_of_each_trick = zip(play.seats[:: play.trick_size], play.cards[:: play.trick_size], strict=True)
        leaders = {seat for seat, card in first_of_each_trick if play.ranking.code[card] >> 13 == slot}
        return {
            "top_four": self.held_among(slot, range(4)),
            "next_four": self.held_among(slot, range(4, 8)),
            "bottom_four": self.held_among(slot, range(-1, -5, -1)),
            "length": len(held),
            "unseen": len(unseen),
            "length_and_rounds": two_counts(len(held) - 1, len(unseen) // 3),
            "length_and_over_top": two_counts(len(held) - 1, len(over(unseen, held[0]))),
            "over_lowest": len(over(unseen, held[-1])),
            "under_lowest": self.under(slot, -1),
            "under_highest": self.under(slot, 0),
            "over_candidate_2": threats_over(candidates[2]),
            "over_candidate_3": threats_over(candidates[3]),
            "over_candidates_1_and_2": two_counts(threats_over(candidates[1]), threats_over(candidates[2])),
            "over_candidate_3_and_best": two_counts(
                threats_over(candidates[3]), threats_over(self.best_led if self.follows else self.best_ruff)
            ),
            "counter_candidates": facts(*(card in self.counters[slot] for card in candidates)),
            "risky_candidates": takers(big),
            "big_counter": whereabouts(big),
            "bonus_candidates": takers(bonus),
            "bonus_card": whereabouts(bonus),
            "over_bonus_card": two_counts(threats_over(bonus), len(over(held, bonus)))
            if bonus in held + unseen
            else 15,
            "left_cards": len(self.may_hold[1][slot]),
            "voids": facts(*(not self.may_hold[turns][slot] for turns in (1, 2, 3)), slot == 0),
            "ruffers": facts(*(self.may_ruff(turns, slot) for turns in (1, 2, 3)), self.held[0]),
            "beaters": self.beaters(slot),
            "led_by": facts(*(self.seat(turns) in leaders for turns in range(4))),
            "cards_given": two_counts(len(given), len(over(given, held[-1]))),
            "contest": facts(
                self.follows, self.led == 0, self.winners[slot], self.legal[slot][-1] in self.winners[slot]
            ),
        }

    def seat_inputs(self):
        return (
            self._of_hand() | self._of_bids() | self._of_points() | (self._of_trick() if self.place else {})
        )

    def _of_hand(self):
        suits = list(zip(self.held, self.unseen, strict=True))
        (trumps, their_trumps), *sides = suits
        lengths = [len(held) for held, _ in sides]
        return {
            "tricks_left": self.left,
            "hand_size": self.rules.hand_size,
            "trumps": len(trumps),
            "unseen_trumps": len(their_trumps),
            "trump_balance": two_counts(len(trumps), -(-len(their_trumps) // 3)),
            "top_trumps": self.held_among(0, range(4)),
            "trump_voids": facts(
                *(not self.may_hold[turns][0] for turns in OTHERS.values()),
                self.play.broken and self.rules.trump_lead >= 2,
            ),
            "trump_beaters": self.beaters(0),
            "side_masters": two_counts(
                sum(len(unbeaten(*suit)) for suit in sides),
                sum(self.held_among(slot, [1]) for slot in (1, 2, 3)),
            ),
            "ruffing_chances": two_counts(
                sum(max(min(len(unseen) - 1, 3) - len(held), 0) for held, unseen in sides), len(trumps)
            ),
            "shape": two_counts(min(lengths), max(max(lengths) - 2, 0)),
            "exits_and_masters": two_counts(
                sum(card < unseen[-1] for held, unseen in suits if unseen for card in held),
                sum(bool(unbeaten(*suit)) for suit in suits),
            ),
            "danger": clipped(sum(self.under(slot, -1) for slot in range(4))),
            "losers": clipped(sum(len(over(unseen, nth(held, -1))) for held, unseen in suits) // 2),
            "height": clipped(sum(self.under(slot, 0) for slot in range(4)) // 2),
        }

    def _open_bid(self, seat):
        """Number the pairs of a bid and its need in order: (1, 1), (2, 1), (2, 2) and so on."""
        bid = self.bids[seat] or 0
        need, pairs = bid - self.play.won[seat], [(b, n) for b in range(1, 6) for n in range(1, b + 1)]
        return 1 + pairs.index((min(bid, 5), min(need, bid, 5))) if 0 < need <= self.left else 0

    def _of_bids(self):
        won, points, bids = self.play.won, self.play.points, self.bids
        inputs = {}
        for name, turns in EVERYONE.items():
            name, seat = name.lower(), self.seat(turns)
            side = (seat, seat ^ 2) if self.rules.partners else (seat,)
            need = self.goals[seat] - sum(won[each] for each in side if bids[each] is not None)
            inputs |= {
                f"{name}_bid": self._open_bid(seat),
                f"{name}_shortfall": 14 + bool(won[seat])
                if bids[seat] is None
                else clipped(bids[seat] - won[seat] + 2, 13),
                f"{name}_room": clipped(
                    (bids[seat] or 0) + self.state.play.rules.overtrick_limit - won[seat]
                ),
                f"{name}_side_tricks_needed": 15 if need > self.left else max(need, 0),
                f"{name}_side_slack": clipped(self.left - need + 1) if need > 0 else 15,
                f"{name}_side_bags": clipped(shifted_bags(self.state, seat) + max(-need, 0)),
                f"{name}_side_points_needed": clipped(self.goals[seat] - points[seat] - points[seat ^ 2]),
            }
        rules = self.state.play.rules
        inputs["limit_and_duty"] = min(rules.overtrick_limit, 7) + 8 * (rules.beat == BEAT_NEVER)
        seats = [self.seat(turns) for turns in range(4)]
        declarer = next((seat for seat in seats if bids[seat]), self.me)
        leads = declarer == (self.me - self.place) % 4
        return inputs | {
            "spare_tricks": clipped(self.left + 6 - sum(max((bids[s] or 0) - won[s], 0) for s in seats)),
            "tricks_by_side": two_counts(*(won[seat] + won[seat ^ 2] for seat in seats[:2])),
            "live_nils": facts(*(bids[seat] is None and not won[seat] for seat in seats)),
            "declarer": seats.index(declarer)
            + 4 * facts(bids[declarer] == self.rules.hand_size, bids[declarer] and leads),
        }

    def _of_points(self):
        def has_big(suits):
            return any(card in self.big[slot] for slot in range(4) for card in suits[slot])

        diamonds = 3  # their slot
        bonus, held = nth(self.bonus[diamonds], 0), self.held[diamonds]
        is_unseen = bonus in self.unseen[diamonds]
        return {
            "bonus_card_place": facts(
                bonus in held, is_unseen, is_unseen and over(held, bonus), bonus and "JD" in self.play.trick
            ),
            "point_takers": facts(*(self.play.points[self.seat(turns)] for turns in range(4))),
            "own_points": (self.play.points[self.me] + 1) // 2,
            "big_counter_holder": facts(
                *(has_big(self.may_hold[turns]) for turns in (1, 2, 3)), has_big(self.held)
            ),
            "pass_distance": self.rules.pass_distance,
        }

    def _of_trick(self):
        led, to_winner, points = self.led, (self.winner - self.me) % 4, self.play.points
        in_trick = sum(map(self.play.points_of, self.play.trick))
        safety = 3 if self.best_ruff is not None else min(len(over(self.threats[led], self.best_led)), 2)
        later = [(turns in self.later, turns) for turns in (1, 2)]
        return {
            "winner": to_winner + 4 * self.place,
            "winner_bid": self._open_bid(self.winner),
            "winner_safety": two_counts(to_winner, safety),
            "later_voids": facts(
                *(
                    is_later and fact
                    for is_later, turns in later
                    for fact in (not self.may_hold[turns][led], self.may_ruff(turns, led))
                )
            ),
            "unseen_of_led": len(self.unseen[led]),
            "trick_points": (3 if in_trick >= 13 else min(in_trick, 2))
            + 4 * facts(points[self.winner], points[self.me]),
        }
