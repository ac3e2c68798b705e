"""`Effort`: how a search's budget of playouts is shared between sampling worlds, planning and measuring."""

import math
from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.kernel.batch import whole_groups
from cbsim.plans.learning import trial_turns
from cbsim.positions.question import Question
from cbsim.rules.actions import Decision

# With only one card to play there is nothing to rank, so the budget is divided by this.
FORCED_CARD_SAVING = 20
FEWEST_DEALS = 256  # a quicker search has no fewer, unless the user asked for fewer

# The share of the budget that goes to learning a plan. The rest measures the cards with it. In a long hand
# there is less to be learnt, and more need of precision.
PLANNING_SHARE, PLANNING_SHARE_IF_LONG = 1 / 2, 1 / 3
LONG_HAND = 9  # cards
# A plan needs about twice the worlds for each later turn that it covers, and with fewer none is learnt. At
# the effort of `search` in Call Break, planning then stops where it gained no more than the precision that it
# cost. This is indexed by the number of later turns, and the last serves beyond.
WORLDS_NEEDED = 0, 32, 64, 128, 256, 512, 1024, 2048
# If a number of deals is asked for, there is always a plan, and it gets so many worlds for each.
WORLDS_FOR_A_DEAL, FEWEST_WORLDS = 1 / 4, 512
MOST_WORLDS = 1 << 18  # by then a plan has as many situations as it has room for
PLANNED_PLAYOUT = 1.5  # a playout that obeys a plan takes about this many times as long as another

# Rough costs, by which the budget allows for the time that annealing takes. The unit is the time to play one
# card. To read a world is to work out how likely the others' choices were in it.
PLAYOUT_OVERHEAD = 16  # a playout's fixed cost, on top of its cards
DEALING = 1  # dealing one world, which a condition may then reject
RARELY_KEPT = 1 / 200  # if a condition keeps fewer than this, dealing takes longer than the playouts
READING_OVERHEAD = 14  # a reading's fixed cost, on top of the cards played so far
READING_PER_STEP = 5  # reading one card that was passed or discarded, and the extra moves that it needs
READINGS_PER_WORLD = 6  # how many readings annealing makes for each world that it gives
READING_A_SHOOTER = 1 / 3  # the share that is added for each seat that is also read as going for the moon
READINGS_WITH_AN_X = 2  # annealing takes this many times as long if a played card was given as x


class Effort(NamedTuple):
    planning_worlds: int  # 0 if no plan is to be learnt
    planning_playouts: int
    deals: int | None  # how many every action is measured in, or None if some may be dropped early
    playouts: int  # for measuring


def wants_plan(runner: PlayoutRunner, settings: Settings) -> bool:
    """Return whether the question is of a card, and that card is to be valued with a plan."""
    is_on = runner.policies[0].name == DEFAULT_POLICY if settings.plan is None else settings.plan
    return is_on and runner.question.decision is Decision.CARD


def is_long_hand(question: Question) -> bool:
    return len(question.position.hand) >= LONG_HAND


def planning_share(question: Question) -> float:
    return PLANNING_SHARE_IF_LONG if is_long_hand(question) else PLANNING_SHARE


def with_less_effort(question: Question, settings: Settings, divisor: int) -> Settings:
    """Return the settings for a quicker search, which needs to rank the actions and no more."""
    deals = settings.deals and max(settings.deals // divisor, min(settings.deals, FEWEST_DEALS))
    return replace(
        settings, in_full=False, deals=deals, playouts=math.ceil(_budget(question, settings) / divisor)
    )


def _budget(question: Question, settings: Settings) -> int:
    return settings.playouts or question.game.kernel.default_playouts


def effort_for(runner: PlayoutRunner, settings: Settings, learns_plan: bool) -> Effort:
    question, play = runner.question, runner.question.state.play
    actions, deals = len(question.equivalent_actions), settings.deals
    playouts = _budget(question, settings)
    if actions == 1 and play:
        playouts //= FORCED_CARD_SAVING
    annealing = _cost_of_annealing(runner) if runner.sampler.evidence.has_cards else 0
    if question.condition and not runner.sampler.anneals and question.condition.kept < RARELY_KEPT:
        annealing = DEALING / question.condition.kept / playout_cost(question)  # worlds are as dear as that
    turns = len(trial_turns(play)) if learns_plan and play else 0
    for_each_world = actions * (1 + turns)
    share = planning_share(question)
    if deals is None:
        affordable = share * playouts / (for_each_world + annealing)
        wanted = affordable if affordable >= WORLDS_NEEDED[min(turns, len(WORLDS_NEEDED) - 1)] else 0
    else:
        wanted = max(deals * WORLDS_FOR_A_DEAL, FEWEST_WORLDS)
    worlds = whole_groups(min(wanted, MOST_WORLDS)) if turns else 0
    if worlds:
        playouts = math.ceil(playouts * (1 - share))
    # A long hand's plan is seldom kept, so its playouts are not expected to cost more.
    cost = PLANNED_PLAYOUT if worlds and not is_long_hand(question) else 1
    if deals is None and annealing:
        # Worlds that must fit the cards played or passed cost more than their playouts, so dropping an action
        # would save little. Give every action the same deals, in about the budget's time.
        deals = math.ceil(playouts / (actions * cost + annealing))
    playouts = math.ceil(playouts / cost) if deals is None else deals * actions
    return Effort(worlds, worlds * for_each_world, deals, playouts)


def playout_cost(question: Question) -> int:
    """Return roughly how long one playout takes, in units of the time to play one card."""
    rules = question.game.rules
    return rules.seating.size * rules.trick_rules.hand_size - len(question.position.played) + PLAYOUT_OVERHEAD


def _cost_of_annealing(runner: PlayoutRunner) -> float:
    """Return about how many playouts take as long as annealing one world."""
    question = runner.question
    for_shooters = 1 + READING_A_SHOOTER * len(runner.sampler.evidence.could_shoot)
    steps = sum(len(exchange.steps_read) for exchange in question.plan.exchanges)
    reading = READING_OVERHEAD + len(question.position.played) + READING_PER_STEP * steps
    for_small_cards = READINGS_WITH_AN_X if question.plan.small_cards else 1
    return for_small_cards * for_shooters * READINGS_PER_WORLD * reading / playout_cost(question)
