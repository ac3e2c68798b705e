"""The verdict: the advised action as an instruction, and the sentences that support or qualify it.

Each `_about_` function looks for one thing that is worth a sentence, and returns "" if it is not there.
"""

import math

from cbsim.advice.ideas.idea import Idea
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.level_chances import chances_are_level
from cbsim.advice.search.other_tables import OTHER_TABLES
from cbsim.advice.show.options import margin_figure
from cbsim.advice.show.plan import plan_line, whole_plan
from cbsim.advice.show.reasons import summary_document
from cbsim.advice.why.explain import Explanation
from cbsim.phrases import capitalised, joined, option, phrase
from cbsim.present.document import Document
from cbsim.present.wording import percent, with_error
from cbsim.rules.actions import Action, Decision
from cbsim.rules.scoring import score_sign
from cbsim.words import counted, listed, plural, sentence_case

MOST_NAMED_AS_CLOSE = 4  # with more close options than this, the verdict only counts them
# We say that another option has a better margin or score only if it leads by both of these.
CLEAR_LEAD = 3  # standard errors
LEAST_LEAD = 0.03  # stakes
FAIR_CHANCE = 0.1  # we name another option if its chance of winning the match outright is this much higher


def headline(evaluation: Evaluation) -> str:
    """Return the best action as something to do, such as "Call 4"."""
    return sentence_case(evaluation.game.text.instruction(evaluation.question.decision, evaluation.best))


def verdict_of(
    evaluation: Evaluation,
    is_final: bool = True,
    in_full: bool = True,
    explanation: Explanation | None = None,
) -> Document:
    """Return the advised action as a heading, and then what a reader should know about it.

    Until the search `is_final` there is no plan, since its steps take time to find. Unless it is `in_full`,
    the verdict leaves out what would not change a decision. An explanation's summary follows the plan.
    """
    lead = f"{headline(evaluation)}."
    if equals := evaluation.distinct[evaluation.best][1:]:
        lead += f" {listed(equals)} would do just the same."
    document = Document()
    with document.part("verdict"):
        document.heading(lead, tone="good")
        if is_final:
            document.say(plan_line(whole_plan(evaluation, evaluation.best)), tone="strong")
        if explanation:
            document.extend(summary_document(explanation))
        remarks = evaluation.remarks
        document.say(
            _expectation(evaluation, bool(explanation)),
            *remarks.sentences,
            *(remarks.details if in_full else ()),
        )
        document.say(_about_a_moon(evaluation), tone="caution")
        document.say(_about_redeals(evaluation))
        document.say(_about_the_other_calls(evaluation) if in_full else "")
        has_said_why = explanation and any(claim.idea is Idea.MATCH for claim in explanation.ideas)
        if evaluation.objective == "win" and not has_said_why:
            best = evaluation.of_best
            if chances_are_level(evaluation):
                document.say(f"{_level_chances(evaluation)}, so the options are ranked by margin.")
                return document
            document.say(f"It gives the best chance of finishing first: {percent(best.win, best.deals)}.")
        document.say("" if has_said_why else _about_what_is_given_up(evaluation), tone="caution")
        document.say(_about_winning_outright(evaluation), tone="caution")
        if evaluation.objective != "win" and evaluation.question.position.standing.in_match:
            _add_the_best_for_the_match(document, evaluation)
        document.say(_about_close_actions(evaluation), tone="caution")
        _add_the_best_at_other_tables(document, evaluation, in_full)
    return document


def _expectation(evaluation: Evaluation, follows_reasons: bool) -> str:
    """Return what the best action scores on average, and how often the bid is made where there is one."""
    best, rules = evaluation.of_best, evaluation.game.rules
    score = f"{with_error(best.expected_score, best.stderr)} on average"
    if rules.trick_rules.low_wins:
        score += ", where lower is better"
    if evaluation.usual_objective != "score":
        score += f", a margin of {margin_figure(best)}"
    if not rules.spec.bids_tricks:
        return f"Your side scores {score}." if rules.seating.partners else f"You score {score}."
    bid = (
        "It"
        if evaluation.question.is_bid_of_tricks and not follows_reasons
        else f"Your {rules.spec.first_decision}"
    )
    scores = "your side scores" if rules.seating.partners else "scores"
    return f"{bid} is made {percent(best.make)} of the time, and {scores} {score}."


def _level_chances(evaluation: Evaluation) -> str:
    """Return a clause for a match in which no option changes the chance of winning."""
    best = evaluation.of_best
    if best.win in (0, 1):
        return f"The match was {'won' if best.win else 'lost'} in every playout"
    return f"The chance of finishing first is {percent(best.win, best.deals)} whichever you choose"


def chance_of_redeal(evaluation: Evaluation) -> float:
    """Return the chance that the deal is thrown in and dealt again after the best action."""
    scoring = evaluation.game.rules.scoring
    return evaluation.of_best.extras[scoring.key_of(scoring.redeal_event)] if scoring.redeal_event else 0.0


def _about_a_moon(evaluation: Evaluation) -> str:
    shooting = evaluation.shooting
    return (shooting and shooting.warning) or ""


def _about_redeals(evaluation: Evaluation) -> str:
    if not (chance := chance_of_redeal(evaluation)):
        return ""
    return (
        f"The cards are dealt again {percent(chance)} of the time, which scores as an average deal. "
        "The tricks, and the chances of making, are as if every deal were played."
    )


def _about_the_other_calls(evaluation: Evaluation) -> str:
    """In a game where every seat bids a number of tricks, say how often the others make theirs."""
    game, position, chances = evaluation.game, evaluation.question.position, evaluation.of_best.seat_make
    if not game.spec.bids_tricks:
        return ""
    seats = game.rules.seating.starting_with(position.me)[1:]
    phrases = [
        f"{evaluation.question.seat_name(turns)} {percent(chance)}"
        for turns, seat in enumerate(seats, 1)
        if (chance := chances[seat]) is not None
    ]
    return f"The others make their {plural(game.spec.first_decision)}: {', '.join(phrases)}."


def _is_clear(evaluation: Evaluation, lead: float, *stderrs: float) -> bool:
    """Return whether a lead in points is worth a sentence, given the errors of the two figures."""
    return lead > max(CLEAR_LEAD * math.hypot(*stderrs), LEAST_LEAD * evaluation.game.rules.scoring.stake)


def _about_what_is_given_up(evaluation: Evaluation) -> str:
    """When ranking by score or for the match, warn if another action is better for margin or for points."""
    statistics, best = evaluation.statistics, evaluation.of_best
    for_margin = max(statistics, key=lambda action: statistics[action].expected_margin)
    if evaluation.objective == "win" and not evaluation.planned:
        for_score = max(statistics, key=lambda action: statistics[action].expected_score)
        for_points = for_score if evaluation.usual_objective == "score" else for_margin
        if evaluation.is_sound(for_points):
            return ""
        return phrase("Playing for the match changes the advice: for points alone, {} is best.", for_points)
    other = statistics[for_margin]
    lead = other.expected_margin - best.expected_margin
    is_clear = _is_clear(evaluation, lead, best.margin_stderr, other.margin_stderr)
    if evaluation.objective == "margin" or not is_clear:
        return ""
    name, gain = option(other.option), f"{lead:.2f}"
    # The plans were made for another objective, so we cannot tell which card would be best for margin.
    if evaluation.planned:
        return phrase("That gives up some margin over the others: {} would bring {} more.", name, gain)
    return phrase("For your margin over the others, {} is better, by {}.", name, gain)


def _about_winning_outright(evaluation: Evaluation) -> str:
    """Warn if the best option for points gives up a fair chance of winning the match in this deal."""
    rules = evaluation.game.rules
    if not rules.match.winning_event or evaluation.objective == "win":
        return ""
    if evaluation.question.position.standing.in_match:  # `_add_the_best_for_the_match` covers this case
        return ""
    key = rules.scoring.key_of(rules.match.winning_event)
    other = max(evaluation.statistics.values(), key=lambda statistics: statistics.extras[key])
    if other.extras[key] < evaluation.of_best.extras[key] + FAIR_CHANCE:
        return ""
    return phrase(
        "That is for points, but {} wins the match outright {} of the time. "
        "To weigh that, give the scores so far.",
        option(other.option),
        percent(other.extras[key]),
    )


def _about_close_actions(evaluation: Evaluation) -> str:
    """Name the options that the search could not separate from the best."""
    question, best = evaluation.question, evaluation.best
    close = [action for action in evaluation.too_close if action in evaluation.distinct]
    if not close:
        return ""
    if len(close) > MOST_NAMED_AS_CLOSE or len(best.cards) > 1:
        return phrase("{} cannot be told apart from {}.", counted(len(close), "other option"), best)
    together = phrase("{} and {} are too close to separate", joined(", ", [best, *close[:-1]]), close[-1])
    if evaluation.is_safest:
        return phrase("{}; {} is advised because it holds up best against any play.", together, best)
    if play := question.state.play:
        cheapest = min([best, *close], key=lambda action: play.price(action.card))
        if best == cheapest:
            return phrase("{}; a tie goes to the cheaper card.", together)
        ours, other = evaluation.of_best, evaluation.statistics[cheapest]
        lead = score_sign(play.rules) * (ours.expected_score - other.expected_score)
        if _is_clear(evaluation, lead, ours.stderr, other.stderr):
            return phrase("{}; {} is better for your score.", together, best)
        return phrase("{}; {} is narrowly ahead.", together, best)
    if question.decision is Decision.BLIND:
        return capitalised(phrase("{}.", together))
    return phrase("{} {}.", plural(question.decision).capitalize(), together)


def _add_the_best_for_the_match(document: Document, evaluation: Evaluation) -> None:
    """When playing for points, say if another option has a better chance of winning the match."""
    best = evaluation.of_best
    other = max(evaluation.listed.values(), key=lambda statistics: statistics.win)
    deals = min(other.deals, evaluation.effective_deals)
    chance, usual = percent(other.win, deals), percent(best.win, deals)
    if chance == usual:
        return
    stderr = math.sqrt(sum(each.win * (1 - each.win) for each in (best, other)) / deals)
    name = option(other.option)
    if other.win - best.win < 2 * stderr:
        document.say(phrase("{} wins the match a little more often, but that is within the error.", name))
    else:
        text = phrase("That is for points. For the match, {} is better: {} against {}.", name, chance, usual)
        document.say(text, tone="caution")


def _add_the_best_at_other_tables(document: Document, evaluation: Evaluation, in_full: bool) -> None:
    """Say whether the advice would change among other players, or if the user plays less well."""
    if not evaluation.tables or len(evaluation.distinct) == 1:
        return
    cases: dict[str, list[str]] = {}
    for kind, table in zip(OTHER_TABLES, evaluation.tables, strict=True):
        # That a plan fails if it is not followed is no reason to doubt it, so only the figures show that.
        if table.differs and not kind.leaves_the_plan(evaluation):
            cases.setdefault(table.best, []).append(kind.condition)
    better = [phrase("{} is better if {}", option(best), listed(when, "or")) for best, when in cases.items()]
    if better:
        document.say(phrase("The table matters: {}.", joined("; ", better)), tone="caution")
    elif in_full and not any(table.differs for table in evaluation.tables):
        with document.part("tables"):  # the page keeps this reassurance beside their figures
            document.say("Nothing is clearly better at any of these tables.")


def verdict_on_choice(evaluation: Evaluation, action: Action) -> Document:
    """Return what a person's own choice costs, and the plan that goes with the right one.

    A choice too close to the best to separate is right.
    """
    best, chosen, question = evaluation.best, evaluation.statistics[action], evaluation.question
    document = Document()
    with document.part("verdict"):
        if evaluation.is_sound(action):
            rank = "best" if action == best else phrase("as good as {}", best)
            made = f", and is made {percent(chosen.make)} of the time" if question.is_bid_of_tricks else ""
            document.heading(phrase("Right: {} is {}{}.", action, rank, made), tone="good")
            document.say(plan_line(whole_plan(evaluation, action)))
            return document
        cost = with_error(chosen.loss, chosen.loss_stderr, most=2)
        lead = phrase("{} is best. Your {}, {}, costs {} points.", best, question.decision.noun, action, cost)
        document.heading(lead, tone="caution")
        document.say(plan_line(whole_plan(evaluation, best)))
        if question.is_bid_of_tricks:
            often, usually = percent(chosen.make), percent(evaluation.of_best.make)
            document.say(
                phrase("{} is made {} of the time, and {} is made {}.", best, usually, action, often)
            )
    return document
