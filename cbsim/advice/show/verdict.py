"""What an evaluation comes to, in sentences that a terminal, a page or a notebook can show."""

import math
from typing import NamedTuple

from cbsim.advice.search.evaluation import ActionStatistics, Evaluation
from cbsim.present.wording import decimal_places, percent, with_error
from cbsim.rules.actions import Action, Decision
from cbsim.rules.cards import SEATS
from cbsim.words import counted, listed, plural, sentence_case

MOST_NAMED_AS_CLOSE = 4
# In the order of `Evaluation.tables`.
OTHER_TABLES = ("the others are casual", "the others are strong", "you play casually")
# Margin clearly prefers a call that is ahead by so many standard errors, and so many stakes.
CLEAR_LEAD, LEAST_LEAD = 3, 0.03
FAIR_CHANCE = 0.1  # another option is named if it wins outright this much more often


class Sentence(NamedTuple):
    text: str
    is_caution: bool = False


class Verdict(NamedTuple):
    lead: Sentence  # the decision
    evidence: list[Sentence]


def headline(evaluation: Evaluation) -> str:
    """Return the best action as something to do, such as "Call 4"."""
    return sentence_case(evaluation.game.text.instruction(evaluation.question.decision, evaluation.best))


def method_line(evaluation: Evaluation) -> str:
    me, opponents = evaluation.me, evaluation.opponents
    table = f"policy {me}" if me == opponents else f"{me} against {opponents}"
    return f"{evaluation.game}; {table}; objective {evaluation.objective}; seed {evaluation.seed}."


def margin_figure(statistics: ActionStatistics) -> str:
    return f"{statistics.expected_margin:+z.{decimal_places(statistics.margin_stderr, most=2)}f}"


def verdict_of(evaluation: Evaluation) -> Verdict:
    best = evaluation.best
    equals = next(actions[1:] for actions in evaluation.question.equivalent_actions if actions[0] == best)
    lead = f"{headline(evaluation)}."
    if equals:
        lead += f" {listed(equals)} would do just the same."
    evidence = [Sentence(_expectation(evaluation)), *map(Sentence, evaluation.remarks.sentences)]
    evidence += _about_redeals(evaluation) + _about_the_other_calls(evaluation) + _about_margin(evaluation)
    evidence += _about_winning_outright(evaluation)
    if evaluation.objective == "win":
        chances = {statistics.win for statistics in evaluation.statistics.values()}
        if chances in ({0}, {1}):
            ending = "won" if evaluation.of_best.win else "lost"
            evidence.append(
                Sentence(f"The match was {ending} in every playout, so the options are ranked by margin.")
            )
            return Verdict(Sentence(lead), evidence)
        evidence += _about_the_match(evaluation)
    elif evaluation.question.position.standing.in_match:
        evidence += _about_playing_for_points(evaluation)
    return Verdict(
        Sentence(lead), evidence + _about_close_actions(evaluation) + about_other_tables(evaluation)
    )


def _expectation(evaluation: Evaluation) -> str:
    best, rules = evaluation.of_best, evaluation.game.rules
    score = f"{with_error(best.expected_score, best.stderr)} on average"
    if rules.trick_rules.low_wins:
        score += ", where lower is better"
    if evaluation.usual_objective != "score":
        score += f", a margin of {margin_figure(best)}"
    if not rules.spec.bids_tricks:
        return f"Your side scores {score}." if rules.trick_rules.partners else f"You score {score}."
    bid = f"Your {rules.spec.first_decision}" if not evaluation.question.is_bid_of_tricks else "It"
    scores = "your side scores" if rules.trick_rules.partners else "scores"
    return f"{bid} is made {percent(best.make)} of the time, and {scores} {score}."


def chance_of_redeal(evaluation: Evaluation) -> float:
    """Return how often the best action has the cards dealt again."""
    scoring = evaluation.game.rules.scoring
    return evaluation.of_best.extras[scoring.key_of(scoring.redeal_event)] if scoring.redeal_event else 0.0


def _about_redeals(evaluation: Evaluation) -> list[Sentence]:
    if not (chance := chance_of_redeal(evaluation)):
        return []
    text = (
        f"The cards are dealt again {percent(chance)} of the time, which scores as an average deal. "
        "The tricks, and the chances of making, are as if every deal were played."
    )
    return [Sentence(text)]


def _about_winning_outright(evaluation: Evaluation) -> list[Sentence]:
    """Say if advice that is for points passes over a fair chance of winning the match at once."""
    rules = evaluation.game.rules
    if not rules.match.winning_event or evaluation.objective == "win":
        return []
    if evaluation.question.position.standing.in_match:  # where the chance of the match is told in any case
        return []
    key = rules.scoring.key_of(rules.match.winning_event)
    other = max(evaluation.statistics.values(), key=lambda statistics: statistics.extras[key])
    if other.extras[key] < evaluation.of_best.extras[key] + FAIR_CHANCE:
        return []
    text = (
        f"That is for points, but {other.option} wins the match outright {percent(other.extras[key])} of the "
        "time. To weigh that, give the scores so far."
    )
    return [Sentence(text, is_caution=True)]


def _about_the_other_calls(evaluation: Evaluation) -> list[Sentence]:
    """Say how often the other seats make their calls, where each has its own."""
    game, position, chances = evaluation.game, evaluation.question.position, evaluation.of_best.seat_make
    if not game.spec.bids_tricks:
        return []
    seats = [(position.me + turn) % SEATS for turn in range(1, SEATS)]
    names = (
        ["next", "across", "previous"] if position.seat is None else [f"seat {seat + 1}" for seat in seats]
    )
    phrases = [
        f"{name} {percent(chance)}"
        for name, seat in zip(names, seats, strict=True)
        if (chance := chances[seat]) is not None
    ]
    return [Sentence(f"The others make their {plural(game.spec.first_decision)}: {', '.join(phrases)}.")]


def _about_margin(evaluation: Evaluation) -> list[Sentence]:
    """Say if another action, which scores less, is clearly further ahead of the others."""
    best = evaluation.of_best
    other = max(evaluation.statistics.values(), key=lambda statistics: statistics.expected_margin)
    lead = other.expected_margin - best.expected_margin
    clear = max(
        CLEAR_LEAD * math.hypot(best.margin_stderr, other.margin_stderr),
        LEAST_LEAD * evaluation.game.rules.scoring.stake,
    )
    if evaluation.objective != "score" or lead <= clear:
        return []
    text = f"For your margin over the others, {other.option} is better, by {lead:.2f}."
    return [Sentence(text, is_caution=True)]


def about_other_tables(evaluation: Evaluation) -> list[Sentence]:
    if not evaluation.tables or len(evaluation.question.equivalent_actions) == 1:
        return []
    cases: dict[str, list[str]] = {}
    for case, table in zip(OTHER_TABLES, evaluation.tables, strict=True):
        if table.differs:
            cases.setdefault(table.best, []).append(case)
    if not cases:
        return [Sentence("Nothing is clearly better at any of these tables.")]
    better = "; ".join(f"{best} is better if {listed(when, 'or')}" for best, when in cases.items())
    return [Sentence(f"The table matters: {better}.", is_caution=True)]


def _about_the_match(evaluation: Evaluation) -> list[Sentence]:
    best, statistics = evaluation.of_best, evaluation.statistics
    sentences = [Sentence(f"It gives the best chance of finishing first: {percent(best.win, best.deals)}.")]
    by_score = evaluation.usual_objective == "score"
    for_points = max(
        statistics,
        key=lambda action: (
            statistics[action].expected_score if by_score else statistics[action].expected_margin
        ),
    )
    if not evaluation.is_sound(for_points):
        text = f"Playing for the match changes the advice: for points alone, {for_points} is best."
        sentences.append(Sentence(text, is_caution=True))
    return sentences


def _about_playing_for_points(evaluation: Evaluation) -> list[Sentence]:
    """Say if advice that is for points stands beside a better chance of the match."""
    best = evaluation.of_best
    other = max(evaluation.listed.values(), key=lambda statistics: statistics.win)
    deals = min(other.deals, evaluation.effective_deals)
    chance, usual = percent(other.win, deals), percent(best.win, deals)
    if chance == usual:
        return []
    stderr = math.sqrt(sum(each.win * (1 - each.win) for each in (best, other)) / deals)
    if other.win - best.win < 2 * stderr:
        return [Sentence(f"The lead of {other.option} in the chance of the match is within the error.")]
    text = f"That is for points. For the match, {other.option} is better: {chance} against {usual}."
    return [Sentence(text, is_caution=True)]


def _about_close_actions(evaluation: Evaluation) -> list[Sentence]:
    question, best = evaluation.question, evaluation.best
    distinct = {equals[0] for equals in question.equivalent_actions}
    close = [action for action in evaluation.too_close if action in distinct]
    if not close:
        return []
    if len(close) > MOST_NAMED_AS_CLOSE or len(best.cards) > 1:
        text = f"{counted(len(close), 'other option')} cannot be told from {best}."
    elif play := question.state.play:
        cheapest = min([best, *close], key=lambda action: play.price(action.card))
        choice = "a tie goes to the cheaper card" if best == cheapest else f"{best} is narrowly ahead"
        text = f"{listed([best, *close])} are too close to separate; {choice}."
    elif question.decision is Decision.BLIND:
        text = sentence_case(f"{listed([best, *close])} are too close to separate.")
    else:
        text = f"{plural(question.decision).capitalize()} {listed([best, *close])} are too close to separate."
    return [Sentence(text, is_caution=True)]


def verdict_on_choice(evaluation: Evaluation, action: Action) -> Verdict:
    """Return what a person's own choice costs. One that cannot be told from the best is right."""
    best, chosen, decision = evaluation.of_best, evaluation.statistics[action], evaluation.question.decision
    is_bid_of_tricks = evaluation.question.is_bid_of_tricks
    if evaluation.is_sound(action):
        rank = "best" if action == evaluation.best else f"as good as {best.option}"
        made = f", and is made {percent(chosen.make)} of the time" if is_bid_of_tricks else ""
        return Verdict(Sentence(f"Right: {action} is {rank}{made}."), [])
    cost = with_error(chosen.loss, chosen.loss_stderr, most=2)
    lead = Sentence(
        f"{best.option} is best. Your {decision.noun}, {action}, costs {cost} points.", is_caution=True
    )
    made = (
        f"{best.option} is made {percent(best.make)} of the time, "
        f"and {action} is made {percent(chosen.make)}."
    )
    return Verdict(lead, [Sentence(made)] if is_bid_of_tricks else [])
