"""Ideas for a seat that follows to a trick and wants tricks. `FOLLOWS` has them in the order tried."""

from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.leading import SOMETIMES, honour_at_risk, make_void, unblock
from cbsim.advice.ideas.spot import USUALLY, CardSpot
from cbsim.present.wording import percent
from cbsim.rules.cards import SUIT_NAMES


def smear(spot: CardSpot) -> Claim | None:
    """Put a card that counts on partner's trick."""
    if spot.partner is None or not spot.play.points_of(spot.card):
        return None
    if spot.chance_of_trick([spot.partner]) < USUALLY:
        return None
    sentences = (
        f"Give partner a counter. Partner should take this trick, so {spot.card} scores for your side."
    )
    rival = spot.rival_card(lambda card: not spot.play.points_of(card))
    return spot.claim(Idea.SMEAR, sentences, rival, spot.measures.points())


def leave_to_partner(spot: CardSpot) -> Claim | None:
    if spot.partner is None or spot.winning_so_far != spot.partner or spot.play.would_win(spot.card):
        return None
    rival = spot.rival_card(spot.play.would_win)
    if not rival or spot.chance_of_trick([spot.partner]) < SOMETIMES:
        return None
    winning = spot.play.winning_card(spot.play.trick)
    sentences = f"Leave it to partner, whose {winning} is winning. Keep {rival.card} for a trick of its own."
    return spot.claim(Idea.LEAVE_TO_PARTNER, sentences, rival, spot.measures.tricks())


def ruff(spot: CardSpot) -> Claim | None:
    play, measures = spot.play, spot.measures
    if not (play.is_trump(spot.card) and play.would_win(spot.card)) or play.is_trump(play.trick[0]):
        return None
    verb = "Overruff" if any(map(play.is_trump, play.trick)) else "Ruff"
    led = SUIT_NAMES[spot.suit_of[play.trick[0]]]
    rival = spot.rival_card(lambda card: not play.would_win(card))
    sentences = f"{verb}. You have no {led}, and this trick is worth a trump."
    if claim := spot.claim(Idea.RUFF, sentences, rival, measures.this_trick(), measures.ruffs()):
        return claim
    if not (rival := spot.rival_card(play.would_win)):
        return None
    if play.points_of(spot.card) > play.points_of(rival.card) and spot.chance_of_trick([0], rival) >= USUALLY:
        sentences = f"{verb} with a counter. {spot.card} scores now, and might be lost later."
        return spot.claim(Idea.RUFF, sentences, rival, measures.points())
    if spot.height[rival.card] < spot.height[spot.card]:
        sentences = f"{verb} high. A lower trump could be overruffed."
        return spot.claim(Idea.RUFF, sentences, rival, measures.this_trick())
    sentences = f"{verb} low. {spot.card} should be enough, and {rival.card} can win a trick later."
    return spot.claim(Idea.RUFF, sentences, rival, measures.tricks([0], spot.suit))


def finesse(spot: CardSpot) -> Claim | None:
    """Try a lower card from a holding with a gap in it, in the hope that the missing card has been passed."""
    if spot.is_last or spot.suit != spot.suit_of[spot.play.trick[0]] or not spot.play.would_win(spot.card):
        return None
    if not spot.is_nearly_master(spot.card) or spot.chance_of_trick([0]) < SOMETIMES:
        return None
    missing = spot.out_above(spot.card)[-1]
    rival = spot.rival_card(lambda card: spot.height[card] > spot.height[missing])
    if not rival:
        return None
    to_play = [
        turns for turns in spot.measures.theirs if turns < spot.rules.seating.size - len(spot.play.trick)
    ]
    onside = spot.chance(spot.held_by(to_play, [missing]) == 0)
    where = f"In {percent(onside)} of deals, no" if onside < 1 else "No"
    sentences = f"Finesse {spot.card}, and keep {rival.card}. {where} opponent still to play has {missing}."
    evidence = spot.measures.tricks(suit=spot.suit), spot.measures.wins_with(spot.card)
    return spot.claim(Idea.FINESSE, sentences, rival, *evidence)


def win_trick(spot: CardSpot) -> Claim | None:
    play, measures, card = spot.play, spot.measures, spot.card
    if spot.suit != spot.suit_of[play.trick[0]] or not play.would_win(card):
        return None
    lower = spot.rival_card(
        lambda other: spot.height[other] < spot.height[card] and not (spot.is_last and play.would_win(other))
    )
    if spot.partner and len(play.trick) == 2 and not spot.is_last:
        sentences = f"Third hand plays high. {card} wins the trick, or drives out a higher card."
    elif spot.chance_of_trick([0]) >= USUALLY:
        sentences = f"Take the trick. {card} does more for you now than it would later."
    else:
        sentences = f"Play high. {card} wins the trick, or drives out a higher card."
    if claim := spot.claim(
        Idea.WIN_TRICK, sentences, lower, measures.this_trick(), measures.tricks(suit=spot.suit)
    ):
        return claim
    higher = spot.rival_card(lambda other: spot.height[other] > spot.height[card])
    if not higher or spot.chance_of_trick([0]) < USUALLY:
        return None
    sentences = f"Win as cheaply as you can. {card} is enough, and {higher.card} can take a trick later."
    return spot.claim(Idea.WIN_TRICK, sentences, higher, measures.tricks([0], spot.suit))


def duck(spot: CardSpot) -> Claim | None:
    """Let a trick go, so that a high card wins more later."""
    play = spot.play
    if spot.chance_of_trick([0]) >= SOMETIMES or spot.winning_so_far == spot.partner:
        return None
    rival = spot.rival_card(
        lambda card: (
            play.would_win(card)
            and play.price(card) > play.price(spot.card)
            and (spot.is_discard or spot.is_last or spot.is_high(card) or spot.is_master(card))
        )
    )
    if not rival:
        return None
    if spot.is_discard:
        sentences = f"Let this trick go. {rival.card} is worth more later than as a ruff now."
    elif spot.is_master(rival.card):
        sentences = f"Duck, and hold up {rival.card}. It does more for you on a later round."
    else:
        opening = "Second hand plays low" if len(play.trick) == 1 else "Duck"
        sentences = f"{opening}. Keep {rival.card}, which could be beaten if you play it now."
    return spot.claim(Idea.DUCK, sentences, rival, spot.measures.tricks())


def keep_guard(spot: CardSpot) -> Claim | None:
    """Throw a card that we can spare, and keep a winner or the small card that protects an honour."""
    if spot.play.would_win(spot.card):
        return None
    for rival in spot.rivals:
        suit = spot.suit_of[rival.card]
        if spot.play.would_win(rival.card) or (suit == spot.suit and not spot.is_high(rival.card)):
            continue
        honour = rival.card if spot.is_high(rival.card) else honour_at_risk(spot, suit)
        if honour == rival.card:
            sentences = f"Keep {honour}, which can still take a trick. You can spare {spot.card}."
        elif honour:
            sentences = f"Keep {rival.card} to guard {honour}. You can spare {spot.card}."
        else:
            continue
        evidence = spot.measures.wins_with(honour), spot.measures.tricks([0], suit)
        return spot.claim(Idea.KEEP_GUARD, sentences, rival, *evidence)
    return None


def discard_for_a_void(spot: CardSpot) -> Claim | None:
    return make_void(spot) if spot.is_discard else None


def unblock_by_following(spot: CardSpot) -> Claim | None:
    """A high card that fights an opponent for the trick is played to win it, and not to unblock."""
    is_fighting = spot.play.would_win(spot.card) and spot.winning_so_far != spot.partner
    return None if is_fighting and not spot.is_last else unblock(spot)


FOLLOWS = (
    unblock_by_following,
    smear,
    ruff,
    finesse,
    win_trick,
    leave_to_partner,
    duck,
    discard_for_a_void,
    keep_guard,
)
