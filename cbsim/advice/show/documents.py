"""The layout of advice: which sentences, tables and charts an answer has, and in what order.

Each function returns a `Document`, which the terminal, the page and the notebook all render. The names of the
parts, such as "verdict" and "options", are how the page gives each its own place on the screen.
"""

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.example_deals import examples_document
from cbsim.advice.show.histogram import histograms_of, tricks_by_suit
from cbsim.advice.show.options import add_option_table, other_table_columns, real_alternatives
from cbsim.advice.show.position import position_document
from cbsim.advice.show.reasons import flip_sentences, further_reasons, holder_columns, summary_document
from cbsim.advice.show.verdict import verdict_of
from cbsim.advice.why.explain import Explanation
from cbsim.present.document import Document
from cbsim.present.firings import firings_document

FEW_OPTIONS = 4  # the rows of the table of options in a hint, and at most in a brief answer
MORE_REASONS = "More reasons"


def brief_document(
    evaluation: Evaluation, explanation: Explanation | None = None, rows: int = FEW_OPTIONS
) -> Document:
    """Return the answer that a terminal shows by default: the decision, any reason, and a few options."""
    document = _opening(evaluation, verdict_of(evaluation, in_full=False, explanation=explanation))
    add_option_table(
        document, evaluation, real_alternatives(evaluation, rows, explanation.versus if explanation else None)
    )
    document.gap()
    more = "--full shows more." if explanation else "Try --why or --full."
    document.say(_assumptions(evaluation), f"{_effort(evaluation)} {more}", tone="note")
    return document


def advice_document(
    evaluation: Evaluation, explanation: Explanation | None = None, is_final: bool = True
) -> Document:
    """Return the whole answer, for --full, the page and the notebook.

    The page shows the answer while the search goes on, with `is_final` false. That leaves out the plan, and
    the warnings, since one of them would say that the search stopped early.
    """
    document = _opening(evaluation, verdict_of(evaluation, is_final, explanation=explanation))
    if evaluation.tables and len(evaluation.distinct) > 1:
        with document.part("tables"):
            document.columns(other_table_columns(evaluation), caption="At other tables")
        document.gap()
    with document.part("options"):
        add_option_table(document, evaluation)
        if (shown := len(evaluation.listed)) < len(evaluation.statistics):
            document.say(f"These are the best {shown} of {len(evaluation.statistics):,}.", tone="note")
    document.gap()
    document.extend(tricks_document(evaluation))
    if explanation and (more := further_document(explanation)).blocks:
        document.gap()
        document.heading(MORE_REASONS)
        document.extend(more)
    document.extend(firings_document(evaluation.firings))
    document.gap()
    with document.part("caveats"):
        document.warn(evaluation.warnings if is_final else ())
    with document.part("method"):
        document.say(_assumptions(evaluation), _effort(evaluation), tone="note")
    return document


def draft_document(evaluation: Evaluation, share_done: float) -> Document:
    """Return the answer so far in brief, which a terminal redraws while the search goes on."""
    document = _opening(evaluation, verdict_of(evaluation, is_final=False, in_full=False))
    add_option_table(document, evaluation, real_alternatives(evaluation, FEW_OPTIONS))
    document.gap()
    document.say(f"Refining: {share_done:.0%} done. Ctrl-C stops here.", tone="note")
    return document


def hint_document(evaluation: Evaluation) -> Document:
    """Return the verdict and a few options, for a person in the middle of a game."""
    document = verdict_of(evaluation, in_full=False)
    with document.part("options"):
        add_option_table(document, evaluation, real_alternatives(evaluation, FEW_OPTIONS))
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


def further_document(explanation: Explanation) -> Document:
    """Return the other reasons, who holds the cards that matter, and what would change the advice."""
    document = Document()
    with document.part("reasons"):
        document.items(further_reasons(explanation))
        if holders := holder_columns(explanation):
            document.gap()
            document.columns(holders, caption="Who holds the key cards")
        if flips := flip_sentences(explanation):
            document.gap()
            document.heading("What would change the advice", level=2)
            document.items(flips)
    return document


def reasons_document(explanation: Explanation, in_full: bool) -> Document:
    """Return the answer to `why` at a prompt of `follow` or `play`."""
    document = summary_document(explanation)
    if in_full:
        document.extend(further_document(explanation))
    return document


def why_document(explanation: Explanation) -> Document:
    """Return an explanation alone, for the page, which keeps all but its summary folded away."""
    document = summary_document(explanation)
    if (more := further_document(explanation)).blocks:
        with document.part("reasons"):
            document.details(MORE_REASONS).extend(more)
    document.extend(examples_document(explanation))
    return document


def _opening(evaluation: Evaluation, verdict: Document) -> Document:
    """Return what every answer begins with: the position, and then the verdict."""
    document = position_document(evaluation.question)
    document.gap()
    document.extend(verdict)
    document.gap()
    return document


def _effort(evaluation: Evaluation) -> str:
    return f"{evaluation.playouts:,} playouts in {evaluation.seconds:.1f} s. ± is one standard error."


def _assumptions(evaluation: Evaluation) -> str:
    """Return the line that names the game, the rules, the players assumed, the objective and the seed."""
    me, opponents = evaluation.me, evaluation.opponents
    table = f"policy {me}" if me == opponents else f"{me} against {opponents}"
    plan = "plan on; " if evaluation.planned else ""
    return f"{evaluation.game}; {table}; objective {evaluation.objective}; {plan}seed {evaluation.seed}."
