"""Advice at the terminal: the position, the decision, then the evidence."""

from collections.abc import Mapping

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.histogram import histograms_of, tricks_by_suit
from cbsim.advice.show.options import option_columns, other_table_columns
from cbsim.advice.show.position import known_facts, position_line
from cbsim.advice.show.verdict import Verdict, method_line, verdict_of
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.reasons import holder_columns, reasons_of
from cbsim.advice.why.summary import example_columns, example_hands, example_title, flip_sentences
from cbsim.present.terminal import Page
from cbsim.present.wording import percent

OPTIONS_IN_A_HINT = 4
LONGEST_BAR = 30


def _show_ranking(page: Page, evaluation: Evaluation) -> None:
    page.say(position_line(evaluation.question))
    for line in known_facts(evaluation.question):
        page.say(line)
    page.say()
    show_verdict(page, verdict_of(evaluation))
    page.say()
    if evaluation.tables and len(evaluation.question.equivalent_actions) > 1:
        page.columns(other_table_columns(evaluation), labelled=True)
        page.say()
    page.columns(option_columns(evaluation), bold_first=True)
    if len(evaluation.listed) < len(evaluation.statistics):
        page.say(f"These are the best {len(evaluation.listed)} of {len(evaluation.statistics):,}.", "dim")
    page.say()


def show_advice_so_far(page: Page, evaluation: Evaluation, share_done: float) -> None:
    """Show the top of the advice, where the whole will later stand."""
    _show_ranking(page, evaluation)
    page.say(f"Refining: {share_done:.0%} done. Ctrl-C stops here.", "dim")


def show_advice(page: Page, evaluation: Evaluation, explanation: Explanation | None = None) -> None:
    _show_ranking(page, evaluation)
    if explanation:
        # The reasons come last, where they are still on the screen.
        _show_examples(page, explanation)
        page.say(tricks_by_suit(evaluation))
        page.say()
        page.say("Why", "bold")
        show_reasons(page, explanation)
    else:
        show_tricks(page, evaluation)
    page.say()
    page.say(method_line(evaluation), "dim")
    page.say(
        f"{evaluation.playouts:,} playouts in {evaluation.seconds:.1f} s. "
        "± is one standard error of sampling.",
        "dim",
    )


def _show_examples(page: Page, explanation: Explanation) -> None:
    for example in explanation.examples:
        page.say(example_title(explanation, example), "bold")
        page.table(("", ""), example_hands(explanation, example), "ll")
        columns = example_columns(explanation, example)
        page.table(list(columns), zip(*columns.values(), strict=True), "lll")
        page.say()


def show_reasons(page: Page, explanation: Explanation) -> None:
    for sentence in reasons_of(explanation):
        page.item(sentence)
    if holders := holder_columns(explanation):
        page.say()
        page.columns(holders, labelled=True)
    if flips := flip_sentences(explanation):
        page.say()
        page.say("What would change the advice", "bold")
        for sentence in flips:
            page.item(sentence)


def show_hint(page: Page, evaluation: Evaluation) -> None:
    show_verdict(page, verdict_of(evaluation))
    columns = option_columns(evaluation, OPTIONS_IN_A_HINT)
    events = evaluation.game.text.event_headings  # with these too, a row would not fit on one line
    page.columns({name: cells for name, cells in columns.items() if name not in events}, bold_first=True)


def show_verdict(page: Page, verdict: Verdict) -> None:
    page.say(verdict.lead.text, "bold yellow" if verdict.lead.is_caution else "bold green")
    for sentence in verdict.evidence:
        page.say(sentence.text, "yellow" if sentence.is_caution else "")


def show_tricks(page: Page, evaluation: Evaluation) -> None:
    """Show the distributions after the best action, and the suits that its tricks come from."""
    for number, histogram in enumerate(histograms_of(evaluation)):
        if number:
            page.say()
        page.say(histogram.heading(evaluation.best), "bold")
        _show_bars(page, histogram.bars())
    page.say(tricks_by_suit(evaluation))


def _show_bars(page: Page, chances: Mapping[str, float]) -> None:
    width = min(LONGEST_BAR, max(page.console.width - 15, 1))
    label_width, tallest = max(2, *map(len, chances)), max(chances.values())
    for label, chance in chances.items():
        halves = round(2 * width * (chance / tallest))
        bar = "█" * (halves // 2) + "▌" * (halves % 2)
        page.say(f"{label:>{label_width}} {percent(chance):>4} {bar}".rstrip())
