"""Advice at the terminal: the position, the decision, then the evidence."""

from collections.abc import Sequence

from cbsim.advice.answer import Advice, Outlook
from cbsim.cards import SUITS, suit_of
from cbsim.errors import counted, listed, plural
from cbsim.report.position import position_line, show_what_is_known
from cbsim.report.spread import spreads_of
from cbsim.report.text import Page, bar, percent, places, suit_symbol, with_error


def show_advice(page: Page, advice: Advice) -> None:
    page.say(position_line(advice._question))
    show_what_is_known(page, advice._question)
    page.say()
    _show_verdict(page, advice)
    page.say()
    _show_options(page, advice)
    page.say()
    show_tricks(page, advice)
    page.say()
    game = advice._question.game
    policy = advice.me if advice.me == advice.opponents else f"{advice.me} against {advice.opponents}"
    page.say(
        f"{game.title}, rules {game.rules}; policy {policy}; objective {advice.objective}; "
        f"seed {advice.seed}.",
        "dim",
    )
    page.say(
        f"{advice.playouts:,} playouts in {advice.seconds:.1f} s. ± is one standard error of sampling.", "dim"
    )


def show_hint(page: Page, advice: Advice) -> None:
    _show_verdict(page, advice)
    _show_options(page, advice, most=4)


def show_cost(page: Page, advice: Advice, option: str) -> float:
    """Say what an option costs, and return that. One that cannot be told from the best costs nothing."""
    best, chosen = advice.options[0], next(outlook for outlook in advice.options if outlook.option == option)
    calling = advice._question.game.trick_calls and advice._question.decision != "card"
    if option in (advice.best, *advice.too_close):
        made = f", and is made {percent(chosen.make)} of the time" if calling else ""
        page.say(
            f"Right: {option} is {'best' if chosen is best else f'as good as {advice.best}'}{made}.",
            "bold green",
        )
        return 0
    cost = with_error(chosen.loss, chosen.loss_stderr, most=2)
    page.say(
        f"{advice.best} is best. Your {advice._question.decision}, {option}, costs {cost} points.",
        "bold yellow",
    )
    if calling:
        page.say(
            f"{advice.best} is made {percent(best.make)} of the time, and {option} is made "
            f"{percent(chosen.make)}."
        )
    return chosen.loss


def headline(advice: Advice) -> str:
    order = advice._question.game.wording(advice._question.decision, advice.best)
    return order[0].upper() + order[1:]


def _runs(advice: Advice) -> dict[str, tuple[str, ...]]:
    return {run[0]: run for run in advice._question.runs}


def _margin(outlook: Outlook) -> str:
    return f"{outlook.expected_margin:+z.{places(outlook.margin_stderr, most=2)}f}"


def _show_verdict(page: Page, advice: Advice) -> None:
    best, runs, game, decision = (
        advice.options[0],
        _runs(advice),
        advice._question.game,
        advice._question.decision,
    )
    _, *equals = runs[best.option]
    page.say(
        f"{headline(advice)}." + (f" {listed(equals)} would do just the same." if equals else ""),
        "bold green",
    )
    score, margin = (
        with_error(best.expected_score, best.stderr),
        f", a margin of {_margin(best)}" * (game.objective != "score"),
    )
    if game.trick_calls:
        subject = f"Your {game.first_decision}" if decision == "card" else "It"
        scorer = "your side scores" if game.trick_rules.partners else "scores"
        page.say(
            f"{subject} is made {percent(best.make)} of the time, and {scorer} {score} on average{margin}."
        )
    elif game.trick_rules.low_wins:
        page.say(f"You score {score} on average, where lower is better{margin}.")
    else:
        page.say(
            f"{'Your side scores' if game.trick_rules.partners else 'You score'} {score} on average{margin}."
        )
    for line in advice._remarks[0]:
        page.say(line)
    chances = [outlook.win for outlook in advice.options]
    if advice.objective == "win" and max(chances) == min(chances) in (0, 1):
        page.say(
            f"The match was {'won' if best.win else 'lost'} in every playout, so the options are "
            f"ranked by margin."
        )
        return
    if advice.objective == "win":
        page.say(f"It gives the best chance of finishing first: {percent(best.win, best.deals)}.")
        usual = max(
            advice.options, key=lambda o: o.expected_score if game.objective == "score" else o.expected_margin
        )
        if usual is not best and usual.option not in advice.too_close:
            page.say(
                f"Playing for the match changes the advice: for points alone, {usual.option} is best.",
                "yellow",
            )
    if close := [option for option in advice.too_close if option in runs]:
        if len(close) > 4 or " " in best.option:
            page.say(f"{counted(len(close), 'other option')} cannot be told from it.", "yellow")
        elif decision == "card":
            page.say(
                f"{listed([best.option, *close])} are too close to separate; a tie goes to the cheaper card.",
                "yellow",
            )
        else:
            page.say(
                f"{plural(decision).capitalize()} {listed([best.option, *close])} are too close to separate.",
                "yellow",
            )


def _loss(advice: Advice, outlook: Outlook) -> str:
    if outlook.option == advice.best:
        return "best"
    if advice.objective == "win":
        return with_error(100 * outlook.loss, 100 * outlook.loss_stderr, most=2) + "%"
    return with_error(outlook.loss, outlook.loss_stderr)


def _show_options(page: Page, advice: Advice, most: int | None = None) -> None:
    question, game, runs = advice._question, advice._question.game, _runs(advice)
    shown = [outlook for outlook in advice._listed if outlook.option in runs][:most]
    by_margin = game.objective != "score"
    loss = {
        "score": "Loss of score" if by_margin else "Loss",
        "margin": "Loss" if by_margin else "Loss of margin",
    }
    columns: dict[str, Sequence[str]] = {
        question.decision.capitalize(): [" ".join(runs[o.option]) for o in shown],
        "Score" if by_margin else "Expected score": [
            with_error(o.expected_score, o.stderr, "+") for o in shown
        ],
        **({"Margin": list(map(_margin, shown))} if by_margin else {}),
        loss.get(advice.objective, "Loss of chance"): [_loss(advice, o) for o in shown],
    }
    chances = {game.made: [o.make for o in shown]}
    chances |= {heading: [o.extras[key] for o in shown] for key, heading in game.events}
    chances = {
        heading: column
        for heading, column in chances.items()
        if any(column) or (game.trick_calls and heading == game.made)
    }
    if question.position.standing.in_match or advice.objective == "win" or not by_margin:
        chances["Win the match" if question.position.standing.in_match else "Top the table"] = [
            o.win for o in shown
        ]
    for heading, column in chances.items():
        columns[heading] = [percent(chance, o.deals) for chance, o in zip(column, shown, strict=True)]
    page.table(list(columns), zip(*columns.values(), strict=True), "r" * len(columns), bold_first=True)
    if len(advice._listed) < len(advice.options) and not most:
        page.say(f"These are the best {len(shown)} of {len(advice.options):,}.", "dim")


def show_tricks(page: Page, advice: Advice) -> None:
    best, width = advice.options[0], min(30, max(page.console.width - 15, 1))
    for number, spread in enumerate(spreads_of(advice)):
        if number:
            page.say()
        page.say(f"{spread.title} after {best.option}: {spread.mean:.1f} on average", "bold")
        bars, tallest = spread.common(), max(spread.common().values())
        for label, chance in bars.items():
            page.say(
                f"{label:>{max(2, *map(len, bars))}} {percent(chance):>4} "
                f"{bar(chance / tallest, width)}".rstrip()
            )
    if not advice.card_wins:
        return
    page.say()
    page.say("Each card's chance of winning a trick", "bold")
    for suit in SUITS:
        cards = [
            f"{card[0]} {percent(p):>4}" for card, p in advice.card_wins.items() if suit_of(card) == suit
        ]
        if cards:
            page.say(f"{suit_symbol(suit)}  {'   '.join(cards)}")
    if not advice._question.position.hand.exact:
        rest = max(best.mean_tricks - sum(advice.card_wins.values()), 0)
        page.say(f"The unnamed cards add {rest:.1f} tricks.")
