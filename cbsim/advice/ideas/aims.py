"""Ideas that say what the seat is playing for, beyond its own tricks: a nil, a set, a moon or fewer bags."""

from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.spot import MAIN_SHARE, CardSpot, Spot
from cbsim.rules.actions import NILS
from cbsim.words import counted

# The rival is the best option that gives up at least this much of the aim's chance. A nil or a moon is worth
# so many points that a small chance of it outweighs everything else.
RARE_PRIZE, ORDINARY_PRIZE = 0.02, 0.1
# Any trick that we win makes some other bid a little likelier to fail, so a set must show much more.
CLEAR_SET = 0.25
WORTH_TRYING = 0.15  # a moon is not ours to shoot unless it succeeds this often
# A card that sets an opponent by winning a trick that we need anyway is better explained by how it wins it.
# So a set is the main idea only if our own chance changes by less than this share of theirs.
OUR_BID_IS_SETTLED = 0.25


def cover_nil(spot: CardSpot) -> Claim | None:
    if spot.partner is None or not spot.has_live_nil(spot.partner):
        return None
    if spot.play.trick and spot.winning_so_far == spot.partner:
        how = f"Partner's {spot.play.winning_card(spot.play.trick)} is winning, and {spot.card} beats it."
    elif spot.play.trick and not spot.play.would_win(spot.card):
        how = "Keep your high cards for the tricks that partner might win."
    elif spot.chance_of_trick([0]) > spot.chance_of_trick(spot.measures.theirs):
        how = f"Partner can safely play under {spot.card}."
    else:
        how = f"{spot.card} gives partner the best chance of losing every trick."
    made = spot.measures.made(spot.partner)
    rival = spot.rival_in(made, RARE_PRIZE)
    return spot.claim(Idea.COVER_NIL, f"Cover partner's nil. {how}", rival, made, share=MAIN_SHARE)


def set_a_nil(spot: CardSpot) -> Claim | None:
    for turns in filter(spot.has_live_nil, spot.measures.theirs):
        name, fails = spot.question.seat_name(turns), spot.measures.made(turns).reversed()
        how = f"Make {name} take a trick, even if that costs you one."
        if spot.chance_of_trick([turns]) > spot.chance_of_trick([0]):
            how = f"Stay low, and {name} may have to take this trick."
        rival = spot.rival_in(fails, RARE_PRIZE)
        if claim := spot.claim(Idea.SET, f"Go after the nil. {how}", rival, fails, share=MAIN_SHARE):
            return claim
    return None


def set_a_bid(spot: CardSpot) -> Claim | None:
    """Defeat a bid of tricks, when our own is already made or beyond saving."""
    if not spot.rules.spec.bids_tricks:
        return None
    rows, noun = spot.evaluation.statistics, spot.rules.spec.first_decision
    for turns in spot.measures.theirs:
        call, fails = spot.call_of(turns), spot.measures.made(turns).reversed()
        rival = spot.rival_in(fails, CLEAR_SET)
        if not (rival and call and fails.stated) or call in NILS:
            continue
        theirs = fails.stated(rows[rival]) - fails.stated(rows[spot.best])
        if abs(rows[spot.best].make - rows[rival].make) > OUR_BID_IS_SETTLED * theirs:
            continue
        who = "them" if spot.partner else spot.question.seat_name(turns)
        sentences = f"Play to set {who}. Your own {noun} hardly depends on this card, but theirs does."
        if claim := spot.claim(Idea.SET, sentences, rival, fails, share=MAIN_SHARE):
            return claim
    return None


def stop_moon(spot: Spot) -> Claim | None:
    if "moon" not in spot.rules.scoring.events:
        return None
    sentences = "Keep a card that can stop a moon."
    if play := spot.question.state.play:
        taker = play.points.index(max(play.points))
        if play.points[taker] and taker != spot.question.position.me:
            name = spot.rules.seating.name_of(taker, spot.question.position.me).capitalize()
            sentences = f"Stop the moon. {name} has every point so far, and a few points cost you far less."
    stopped = spot.measures.moon_against_us().reversed()
    rival = spot.rival_in(stopped, ORDINARY_PRIZE)
    return spot.claim(Idea.STOP_MOON, sentences, rival, stopped, share=MAIN_SHARE)


def shoot_moon(spot: Spot) -> Claim | None:
    if spot.evaluation.of_best.extras.get("own_moon", 0) < WORTH_TRYING:
        return None
    how = (
        "Play to take every point." if spot.question.state.play else "Pass your losers and keep your winners."
    )
    shot = spot.measures.event("own_moon")
    rival = spot.rival_in(shot, RARE_PRIZE if spot.question.state.play else ORDINARY_PRIZE)
    return spot.claim(Idea.SHOOT_MOON, f"Shoot the moon. {how}", rival, shot, share=MAIN_SHARE)


def avoid_bags(spot: CardSpot) -> Claim | None:
    ours, rows = spot.measures.ours, spot.evaluation.statistics
    if not spot.rules.scoring.has_bags or spot.has_live_nil(0):
        return None
    seats = [spot.seat_at(turns) for turns in ours]
    needed = sum(spot.question.state.calls[seat].amount - spot.play.won[seat] for seat in seats)
    carried = spot.question.position.standing.bags_from(spot.question.position.me)[0]
    bags, limit = carried + max(-needed, 0), spot.rules.scoring.bag_limit
    state = "Your bid is made" if needed <= 0 else "You should have tricks to spare"
    cost = f"and {limit} bags cost {spot.rules.scoring.bag_penalty}"
    had = f"you have {counted(bags, 'bag')} already, " if bags else ""
    sentences = f"Avoid bags. {state}, {had}{cost}."
    tricks = {
        action: rows[action].extras.get("mean_side_tricks", rows[action].mean_tricks) for action in rows
    }
    rival = spot.rival(lambda other: tricks[other] > tricks[spot.best])
    evidence = spot.measures.event("bag_penalty").reversed(), spot.measures.bags(max(needed, 0)).reversed()
    return spot.claim(Idea.AVOID_BAGS, sentences, rival, *evidence, share=MAIN_SHARE)


AIMS_OF_ANY_DECISION = stop_moon, shoot_moon
AIMS_OF_A_CARD = cover_nil, set_a_nil, avoid_bags, set_a_bid
