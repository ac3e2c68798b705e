"""Ideas for a seat that is on lead and wants tricks. `LEADS` has them in the order that they are tried."""

import numpy as np

from cbsim.advice.ideas.evidence import Evidence
from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.spot import LEAST_COUNT, MAIN_SHARE, SMALL_SHARE, USUALLY, CardSpot
from cbsim.present.wording import percent
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUIT_NAMES, SUITS, Card
from cbsim.rules.numbers import spelt
from cbsim.words import sentence_case

NEARLY_ALWAYS, EVEN_CHANCE, SOMETIMES = 0.8, 0.45, 0.3
FEW_TRUMPS = 3
# With more cards than this, an opponent who is given the lead has safe cards to get out with.
LONGEST_ENDING = 6
SHORT_SUIT, LONG_SUIT = 2, 4  # cards


def unblock(spot: CardSpot) -> Claim | None:
    """Play a high card from a short holding, so that partner's lower cards can be cashed."""
    if spot.partner is None or spot.play.is_trump(spot.card) or len(spot.kept) > SHORT_SUIT:
        return None
    if len(spot.out_above(spot.card)) > 1 or (spot.play.trick and not spot.is_high(spot.card)):
        return None
    partners = spot.held_by([spot.partner], spot.still_out(spot.suit))
    if spot.chance(partners > len(spot.kept)) < NEARLY_ALWAYS:
        return None
    rival = spot.rival_card(
        lambda card: spot.suit_of[card] != spot.suit or spot.height[card] < spot.height[spot.card]
    )
    evidence = [spot.measures.tricks([spot.partner], spot.suit)]
    trick = spot.play.trick
    if trick and spot.winning_so_far == spot.partner and spot.is_master(spot.play.winning_card(trick)):
        evidence.append(spot.measures.tricks(suit=spot.suit))  # overtaking costs partner this very trick
    sentences = f"Unblock {spot.card}. If you keep it, it gets in the way of partner's {spot.suit_name}."
    return spot.claim(Idea.UNBLOCK, sentences, rival, *evidence, share=MAIN_SHARE)


def throw_in(spot: CardSpot) -> Claim | None:
    """Lose the lead, now or after cashing some winners, to an opponent who must lead into our high cards."""
    if len(spot.hand) > LONGEST_ENDING:
        return None
    tricks, deals = spot.tricks, np.arange(len(spot.worlds.weights))
    lost = (tricks.winners != 0).argmax(axis=1)  # the first trick that we do not win
    thrown_in = tricks.winners[deals, lost]
    victim, after = spot.likeliest(thrown_in, spot.measures.theirs), np.arange(len(spot.hand)) > lost[:, None]
    for card in dict.fromkeys(spot.hand):
        suit = spot.suit_of[card]
        if card == spot.card or not spot.is_nearly_master(card):
            continue
        led_to_us = after & (tricks.leaders == victim) & (tricks.suits_led == SUITS.index(suit))
        led_to_us &= (tricks.winners == 0) & (tricks.winning_cards == spot.play.ranking.code[card])
        is_another_suit = tricks.suits_led[deals, lost] != SUITS.index(suit)
        has_higher = spot.held_by([victim], spot.out_above(card)) > 0
        if (
            spot.chance((thrown_in == victim) & is_another_suit & has_higher & led_to_us.any(axis=1))
            < USUALLY
        ):
            continue
        name = spot.question.seat_name(victim)
        how = f"Throw {name} in with {spot.card}."
        if spot.chance(lost == 0) < USUALLY:
            how = f"Cash {spot.card}, and then throw {name} in."
        sentences = f"{how} That player must then lead {SUIT_NAMES[suit]} to your {card}."
        rival = spot.rival(lambda other: not spot.evaluation.is_sound(other))
        if claim := spot.claim(Idea.THROW_IN, sentences, rival, spot.measures.wins_with(card)):
            return claim
    return None


def draw_trumps(spot: CardSpot) -> Claim | None:
    if not spot.play.is_trump(spot.card):
        return None
    theirs = spot.held_by(spot.measures.theirs, spot.still_out(spot.suit))
    if spot.chance(theirs > 0) < EVEN_CHANCE:
        return None
    rival = spot.rival_card(lambda card: not spot.play.is_trump(card))
    if not rival:
        return None
    why = "each round takes some that could ruff a winner"
    if saved := _suit_saved_from_ruffs(spot, rival):
        why = f"your {SUIT_NAMES[saved]} are safe once the opponents have none"
    ours, out = len(spot.kept) + 1, len(spot.still_out(spot.suit))
    if out <= FEW_TRUMPS and spot.rules.pack.copies == 1:
        why = f"only {spelt(out)} {'is' if out == 1 else 'are'} still out, and {why}"
    elif ours >= FEW_TRUMPS:
        why = f"you have {spelt(ours)}, and {why}"
    # Any round of trumps takes away some ruffs, so that alone counts only if a side suit of ours gains by it.
    evidence = [spot.measures.ruffs_suffered(), *([spot.measures.their_ruffs()] if saved else [])]
    sentences = f"Draw trumps. {sentence_case(why)}."
    return spot.claim(
        Idea.DRAW_TRUMPS, sentences, rival, *map(Evidence.reversed, evidence), share=SMALL_SHARE
    )


def _suit_saved_from_ruffs(spot: CardSpot, rival: Action) -> str | None:
    """Return the side suit in which our high cards take the most tricks more than after the rival."""
    comparison = spot.worlds.compare(spot.best, rival)
    gains = {
        suit: comparison.change(*map(spot.measures.tricks([0], suit).measure, comparison.results)).difference
        for suit in SUITS
        if suit != spot.suit and any(len(spot.out_above(card)) <= 1 for card in spot.holding(suit))
    }
    return max((suit for suit in gains if gains[suit] >= LEAST_COUNT), key=gains.__getitem__, default=None)


def lead_for_a_ruff(spot: CardSpot) -> Claim | None:
    if spot.partner is None:
        return None
    chance = spot.chance((spot.tricks.is_ruffed & (spot.tricks.winners == spot.partner))[:, 0])
    if chance < EVEN_CHANCE:
        return None
    sentences = (
        f"Give partner a ruff. Partner trumps this lead of {spot.suit_name} {percent(chance)} of the time."
    )
    rival = spot.rival_in_another_suit()
    return spot.claim(Idea.RUFF, sentences, rival, spot.measures.ruffs(spot.partner))


def force(spot: CardSpot) -> Claim | None:
    """Make an opponent spend a trump, so that our side's trumps or long cards come good."""
    ruffed = (spot.tricks.is_ruffed & spot.tricks.won_by(spot.measures.theirs))[:, 0]
    if not spot.trumps or spot.chance(ruffed) < NEARLY_ALWAYS:
        return None
    name = spot.question.seat_name(spot.likeliest(spot.tricks.winners[:, 0], spot.measures.theirs))
    sentences = f"Force {name} to ruff. Each lead of {spot.suit_name} costs that player a trump."
    rival = spot.rival_in_another_suit()
    evidence = spot.measures.tricks(suit=spot.trumps), spot.measures.tricks(suit=spot.suit)
    return spot.claim(Idea.FORCE, sentences, rival, *evidence)


def cash(spot: CardSpot) -> Claim | None:
    holds = spot.chance_of_trick([0])
    if holds < (SOMETIMES if spot.is_master(spot.card) else NEARLY_ALWAYS):
        return None
    evidence = spot.measures.wins_with(spot.card), spot.measures.tricks([0], spot.suit)
    loser = spot.rival_card(lambda card: not spot.is_master(card))
    for rival in filter(None, [loser, spot.rival_in_another_suit()]):
        if spot.play.is_trump(spot.card):  # which would win whenever it was played
            why = "Your other trumps do better if it goes first."
        elif spot.trumps and spot.still_out(spot.trumps):
            why = "Later it may be ruffed, or you may not get the lead again."
        else:
            why = "You may not get another chance to win with it."
        if spot.suit_of[rival.card] == spot.suit:
            why = f"{rival.card} could be beaten."
        if claim := spot.claim(
            Idea.CASH, f"Cash {spot.card} while you have the lead. {why}", rival, *evidence
        ):
            return claim
    return None


def finesse_by_leading(spot: CardSpot) -> Claim | None:
    """Lead through the player who has the higher card, towards partner's honours or to run our own."""
    if spot.partner is None or spot.is_master(spot.card):
        return None
    tricks, ours = spot.tricks, spot.tricks.won_by(spot.measures.ours)
    live = sorted([*spot.still_out(spot.suit), *spot.holding(spot.suit)], key=spot.height.__getitem__)
    for trapped in spot.out_above(spot.card)[:3]:
        # The finesse works if the card just below the trapped one wins a trick for our side.
        promoted = [card for card in live if spot.height[card] < spot.height[trapped]][-1]
        wins = (ours & (tricks.winning_cards == spot.play.ranking.code[promoted])).any(axis=1)
        is_onside = spot.held_by([1], [trapped]) > 0
        if spot.chance(is_onside & ours[:, 0] & wins) >= SOMETIMES:
            name, chance = spot.question.seat_name(1), percent(spot.chance(is_onside))
            sentences = f"Finesse. Lead through {name}, who has {trapped} in {chance} of deals."
            rival = spot.rival_card(lambda card: spot.suit_of[card] != spot.suit or spot.is_master(card))
            return spot.claim(Idea.FINESSE, sentences, rival, spot.measures.tricks(suit=spot.suit))
    return None


def lead_to_partner(spot: CardSpot) -> Claim | None:
    if spot.partner is None or spot.is_master(spot.card):
        return None
    play, seat = spot.play, spot.seat_at(spot.partner)
    leads = zip(play.cards[:: play.trick_size], play.seats[:: play.trick_size], strict=False)
    opener = next((leader for card, leader in leads if spot.suit_of[card] == spot.suit), None)
    chance = spot.chance_of_trick([spot.partner])
    if opener == seat:
        sentences = (
            f"Return partner's suit. Partner led {spot.suit_name}, and is likely to have more of them."
        )
    elif chance >= USUALLY:
        sentences = f"Lead to partner, who takes this trick {percent(chance)} of the time."
    else:
        return None
    rival = spot.rival_in_another_suit()
    evidence = spot.measures.tricks([spot.partner], spot.suit), spot.measures.tricks([spot.partner])
    return spot.claim(Idea.LEAD_TO_PARTNER, sentences, rival, *evidence, share=SMALL_SHARE)


def make_void(spot: CardSpot) -> Claim | None:
    """Lead or discard from a short suit, so as to ruff it later."""
    if not (spot.trumps and spot.holding(spot.trumps)) or spot.play.is_trump(spot.card):
        return None
    if len(spot.kept) >= SHORT_SUIT:
        return None
    rival = spot.rival_in_another_suit()
    when = f"Once {spot.kept[0]} has gone too" if spot.kept else f"With {spot.card} gone"
    sentences = f"Make a void. {when}, you can ruff {spot.suit_name}."
    return spot.claim(Idea.MAKE_VOID, sentences, rival, spot.measures.ruffs())


def establish(spot: CardSpot) -> Claim | None:
    above = spot.out_above(spot.card)
    if not above or not spot.kept or spot.play.is_trump(spot.card):
        return None
    promoted = next((card for card in spot.kept if spot.is_nearly_master(card)), None)
    if len(spot.kept) + 1 >= LONG_SUIT and not (promoted and spot.is_high(spot.card)):
        why = "Once the higher ones are gone, your long cards are winners."
    elif promoted:
        why = f"Drive out {' and '.join(spot.out_above(promoted))}, and your {promoted} is a winner."
    else:
        return None
    rival = spot.rival_in_another_suit()
    sentences = f"Set up your {spot.suit_name}. {why}"
    return spot.claim(Idea.ESTABLISH, sentences, rival, spot.measures.tricks(suit=spot.suit))


def exit_safely(spot: CardSpot) -> Claim | None:
    """Give up the lead with a worthless card, so as not to open a suit that is better led to us."""
    if spot.chance_of_trick([0]) > 1 - USUALLY or spot.play.is_trump(spot.card):
        return None
    rival = spot.rival_in_another_suit()
    if not rival or not (honour := honour_at_risk(spot, spot.suit_of[rival.card])):
        return None
    suit = SUIT_NAMES[spot.suit_of[honour]]
    sentences = f"Get off lead with {spot.card}. Your {honour} does better if someone else leads {suit}."
    return spot.claim(Idea.EXIT, sentences, rival, spot.measures.wins_with(honour))


def honour_at_risk(spot: CardSpot, suit: str) -> Card | None:
    """Return our highest card of a suit that has one or two higher ones still out against it."""
    return next((card for card in spot.holding(suit) if spot.is_nearly_master(card)), None)


LEADS = (
    unblock,
    throw_in,
    draw_trumps,
    lead_for_a_ruff,
    force,
    cash,
    finesse_by_leading,
    lead_to_partner,
    make_void,
    establish,
    exit_safely,
)
