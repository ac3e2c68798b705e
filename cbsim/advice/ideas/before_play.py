"""Ideas for the decisions that come before the play: calls, bids, passes and discards."""

from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.losing import less_harm, queen_of
from cbsim.advice.ideas.spot import SMALL_SHARE, Spot
from cbsim.present.wording import in_each_suit, percent
from cbsim.rules.actions import NILS, PASS, Action, ActionKind
from cbsim.rules.cards import SUIT_NAMES, suit_of, without
from cbsim.words import listed

HIGH_RANKS = "AKQ"  # a pass of these is meant to get rid of them
OFTEN = 0.3
RISKIER = 0.05  # a bid is faulted for failing only if it fails this much more often than the best
# For each game with a contract, the keys of the events that our side fails in it, and that the other does.
GOING_DOWN = ("euchred", "euchres"), ("set", "sets")


def bid_nil(spot: Spot) -> Claim | None:
    rival = spot.rival(lambda other: other not in NILS)
    if spot.best not in NILS or not rival or spot.evaluation.is_sound(rival):
        return None
    made = percent(spot.evaluation.of_best.make)
    help = ", with partner covering" if spot.partner else ""
    sentences = f"Go for nil. You lose every trick {made} of the time{help}, which is worth the risk."
    return Claim(Idea.BID_NIL, sentences, rival, None)


def count_tricks(spot: Spot) -> Claim | None:
    """Say where the tricks come from, and why the bids on either side do less well."""
    rival, rows, noun = spot.rivals[0], spot.evaluation.statistics, spot.question.decision
    if not spot.question.is_bid_of_tricks or spot.best.kind is not ActionKind.BID:
        return None
    if spot.evaluation.is_sound(rival):
        return None
    best = spot.evaluation.of_best
    count = f"You can expect {best.mean_tricks:.1f} tricks{in_each_suit(best.suit_tricks)}."
    neighbours = [other for other in spot.rivals[1:] if abs(other.amount - spot.best.amount) == 1]
    others = sorted([rival, *neighbours][:2], key=lambda other: other.amount)
    risky = [other for other in others if rows[other].make < best.make - RISKIER]
    timid = [other for other in others if other not in risky and other.amount < spot.best.amount]
    faults = [f"{listed(timid, 'or')} scores too little"] if timid else []
    faults += [f"{other} fails {percent(1 - rows[other].make)} of the time" for other in risky]
    why = f" A {noun} of {', and '.join(faults)}." if faults else ""
    return Claim(Idea.COUNT_TRICKS, count + why, rival, None)


def go_alone(spot: Spot) -> Claim | None:
    rival = spot.rival(lambda other: not other.alone)
    if not spot.best.alone or not rival or spot.evaluation.is_sound(rival):
        return None
    extras = spot.evaluation.of_best.extras
    feat = f"take all five tricks {percent(extras['march'])}"
    if spot.best.kind is ActionKind.DEFEND:
        feat = f"euchre them {percent(extras['euchres'])}"
    sentences = f"Go alone. Even without partner you {feat} of the time, and that then scores double."
    return Claim(Idea.GO_ALONE, sentences, rival, None)


def take_contract(spot: Spot) -> Claim | None:
    best = spot.best
    if spot.question.is_bid_of_tricks or best == PASS or best.kind is ActionKind.DEFEND:
        return None
    sentences = "Take the contract. The hand is too good to leave it to the others."
    if best.kind is not ActionKind.BID:
        suit = best.suit or suit_of(spot.question.state.turned or "")
        tricks = f"{spot.evaluation.of_best.mean_tricks:.1f}"
        sentences = f"Make {SUIT_NAMES[suit]} trumps. Your own hand then takes {tricks} tricks on average."
    rival = spot.rival(lambda other: other == PASS or (best.suit and other.suit != best.suit))
    return spot.claim(Idea.TAKE_CONTRACT, sentences, rival, spot.measures.contract_made())


def stay_out(spot: Spot) -> Claim | None:
    rival, rows, events = spot.rivals[0], spot.evaluation.statistics, spot.rules.scoring.events
    keys = [(ours, theirs) for ours, theirs in GOING_DOWN if ours in events]
    if spot.best != PASS or not keys:
        return None
    we_fail, they_fail = keys[0]
    if rows[rival].extras[we_fail] < OFTEN <= rows[PASS].make:
        sentences = "Wait. Your side may take the contract later in the auction, or do well in defence."
        return spot.claim(Idea.STAY_OUT, sentences, rival, spot.measures.event(they_fail))
    sentences = "Stay out. The contract would go down too often to be worth it."
    return spot.claim(
        Idea.STAY_OUT, sentences, rival, spot.measures.event(we_fail).reversed(), share=SMALL_SHARE
    )


def pass_high_cards(spot: Spot) -> Claim | None:
    queen = queen_of(spot)
    if not queen or not (high := [card for card in spot.best.cards if card[0] in HIGH_RANKS]):
        return None
    above = spot.rules.ranking(spot.rules.spec.suit_in_slot_0).above[queen]
    catching = [card for card in high if card == queen or card in above]
    dangerous = catching or high
    why = f"too few small spades to keep {'them' if len(catching) > 1 else 'it'} safe"
    sentences = f"Get rid of {listed(dangerous)}. You have {why}."
    if not catching:
        sentences = (
            f"Get rid of {listed(high)}. High cards win tricks, and the points that are thrown on them."
        )
    rival = spot.rival(lambda other: without(dangerous, other.cards))
    return spot.claim(Idea.UNLOAD, sentences, rival, *less_harm(spot))


def give_a_suit_away(spot: Spot) -> Claim | None:
    """Pass or discard the last cards of a suit, so as to ruff it or, with no trumps, to discard on it."""
    trump, hand = spot.question.state.trump, spot.question.position.hand.cards
    follows = spot.rules.ranking(trump or spot.rules.spec.suit_in_slot_0).suit

    def voids_made_by(action: Action) -> list[str]:
        kept = {follows[card] for card in without(hand, action.cards)}
        return [follows[card] for card in action.cards if follows[card] not in (*kept, trump)]

    if not (voids := voids_made_by(spot.best)) or (spot.rules.spec.has_trumps and not trump):
        return None
    suit, measures = voids[0], spot.measures
    evidence = (measures.ruffs(), measures.tricks_led_in(suit)) if trump else (measures.discards(suit),)
    then = "ruff them" if trump else "throw dangerous cards on them"
    rival = spot.rival(lambda other: len(set(voids_made_by(other))) < len(set(voids)))
    return spot.claim(
        Idea.MAKE_VOID,
        f"Make a void. With no {SUIT_NAMES[suit]}, you can {then}.",
        rival,
        *evidence,
        share=SMALL_SHARE,
    )


CALLS = bid_nil, count_tricks, go_alone, take_contract, stay_out
EXCHANGES = pass_high_cards, give_a_suit_away
