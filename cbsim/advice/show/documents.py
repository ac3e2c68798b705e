"""The layout of advice: which sentences, tables and charts an answer has, and in what order.

Each function returns a `Document`, which the terminal, the page and the notebook all render. The names of the
parts, such as "verdict" and "options", are how the page gives each its own place on the screen.
"""

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.example_deals import examples_document
from cbsim.advice.show.histogram import histograms_of, tricks_by_suit
from cbsim.advice.show.options import add_option_table, other_table_columns
from cbsim.advice.show.position import position_document
from cbsim.advice.show.reasons import flip_sentences, holder_columns, reasons_of
from cbsim.advice.show.verdict import verdict_of
from cbsim.advice.why.explain import Explanation
from cbsim.present.document import Document
from cbsim.present.firings import firings_document

OPTIONS_IN_A_HINT = 4


def advice_document(
    evaluation: Evaluation, explanation: Explanation | None = None, is_final: bool = True
) -> Document:
    """Return the whole answer. An explanation takes the place of the histograms.

    The page shows the answer while the search goes on, with `is_final` false. That leaves out the plan, and
    the warnings, since one of them would say that the search stopped early.
    """
    document = _ranking(evaluation, is_final)
    if explanation:
        # The reasons come last, so that they are still on the screen when the terminal stops scrolling.
        document.extend(examples_document(explanation))
        document.say(tricks_by_suit(evaluation))
        document.gap()
        document.heading("Why")
        document.extend(reasons_document(explanation))
    else:
        document.extend(tricks_document(evaluation))
    document.extend(firings_document(evaluation.firings))
    document.gap()
    with document.part("caveats"):
        document.warn(evaluation.warnings if is_final else ())
    with document.part("method"):
        effort = f"{evaluation.playouts:,} playouts in {evaluation.seconds:.1f} s."
        document.say(_assumptions(evaluation), f"{effort} ± is one standard error of sampling.", tone="note")
    return document


def draft_document(evaluation: Evaluation, share_done: float) -> Document:
    """Return the top of the answer so far, which a terminal redraws while the search goes on."""
    document = _ranking(evaluation, is_final=False)
    document.say(f"Refining: {share_done:.0%} done. Ctrl-C stops here.", tone="note")
    return document


def hint_document(evaluation: Evaluation) -> Document:
    """Return the verdict and the best few options, for a person in the middle of a game."""
    document = verdict_of(evaluation)
    with document.part("options"):
        # Leave out the columns for the game's own events, or a row would not fit on one line.
        add_option_table(document, evaluation, OPTIONS_IN_A_HINT, evaluation.game.text.event_headings)
    return document


def tricks_document(evaluation: Evaluation) -> Document:
    """Return the histograms for the best action, and the suits that its tricks come from."""
    document = Document()
    with document.part("distribution"):
        for number, histogram in enumerate(histograms_of(evaluation)):
            if number:
                document.gap()
            document.bars(histogram.heading(evaluation.best), histogram.bars())
        document.say(tricks_by_suit(evaluation))
    return document


def reasons_document(explanation: Explanation) -> Document:
    """Return the reasons, who holds the cards that matter, and what would change the advice."""
    document = Document()
    with document.part("reasons"):
        document.items(reasons_of(explanation))
        if holders := holder_columns(explanation):
            document.gap()
            document.columns(holders, caption="Who holds the key cards")
        if flips := flip_sentences(explanation):
            document.gap()
            document.heading("What would change the advice", level=2)
            document.items(flips)
    return document


def why_document(explanation: Explanation) -> Document:
    """Return an explanation alone, for the page, which shows the advice before the explanation is ready."""
    document = reasons_document(explanation)
    document.extend(examples_document(explanation))
    return document


def _ranking(evaluation: Evaluation, is_final: bool) -> Document:
    """Return the position, the verdict, the other tables if they were tried, and the options."""
    document = position_document(evaluation.question)
    document.gap()
    document.extend(verdict_of(evaluation, is_final))
    document.gap()
    if evaluation.tables and len(evaluation.distinct) > 1:
        with document.part("tables"):
            document.columns(other_table_columns(evaluation), caption="At other tables")
        document.gap()
    with document.part("options"):
        add_option_table(document, evaluation)
        if (shown := len(evaluation.listed)) < len(evaluation.statistics):
            document.say(f"These are the best {shown} of {len(evaluation.statistics):,}.", tone="note")
    document.gap()
    return document


def _assumptions(evaluation: Evaluation) -> str:
    """Return the line that names the game, the rules, the players assumed, the objective and the seed."""
    me, opponents = evaluation.me, evaluation.opponents
    table = f"policy {me}" if me == opponents else f"{me} against {opponents}"
    plan = "plan on; " if evaluation.planned else ""
    return f"{evaluation.game}; {table}; objective {evaluation.objective}; {plan}seed {evaluation.seed}."
