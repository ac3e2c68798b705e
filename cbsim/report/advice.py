"""Advice at the terminal: the position, the decision, then the evidence."""

from cbsim.advice.answer import Advice, Outlook
from cbsim.cards import SUITS, suit_of
from cbsim.errors import listed
from cbsim.games.position import Question
from cbsim.report.text import Page, bar, by_suit, percent, suit_symbol, with_error

RARE = 0.005  # trick counts rarer than this are left off the ends of the histogram


def position_line(question: Question) -> str:
    position = question.position
    parts = [
        by_suit(position.hand),
        "averaged over the four seats" if position.seat is None else f"seat {position.seat + 1}",
    ]
    if (play := question.play) and position.seat is not None:
        parts += [
            f"called {position.calls[position.seat]}",
            f"won {play.won[position.seat]}",
            f"trick {play.trick_number}",
        ]
        parts.append(f"to play after {' '.join(play.trick)}" if play.trick else "to lead")
    elif position.calls:
        parts.append(
            f"after calls of {listed(position.calls)}"
            if position.calls[1:]
            else f"after a call of {position.calls[0]}"
        )
    return ", ".join(parts)


def show_advice(page: Page, advice: Advice) -> None:
    page.say(position_line(advice._question))
    position = advice._question.position
    for seat, cards in enumerate(position.known, 1):
        if cards:
            page.say(f"Seat {seat} has {' '.join(cards)}")
    if standing := position.standing:
        mine, *others = (f"{total / advice._game.unit:g}" for total in standing.seen_from(position.seat or 0))
        when = (
            "Last round"
            if standing.round == standing.rounds
            else f"Round {standing.round} of {standing.rounds}"
        )
        page.say(f"{when}: you have {mine}, and the seats after you {listed(others)}")
    page.say()
    _show_verdict(page, advice)
    page.say()
    _show_options(page, advice)
    page.say()
    show_tricks(page, advice)
    page.say()
    game = advice._game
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


def show_cost(page: Page, advice: Advice, call: str) -> float:
    """Say what a call costs, and return that. One that cannot be told from the best costs nothing."""
    best, chosen = advice.options[0], next(outlook for outlook in advice.options if outlook.option == call)
    if call in (advice.best, *advice.too_close):
        page.say(
            f"Right: {call} is {'best' if chosen is best else f'as good as {advice.best}'}, and is "
            f"made {percent(chosen.make)} of the time.",
            "bold green",
        )
        return 0
    page.say(
        f"{advice.best} is best. Calling {call} costs "
        f"{with_error(chosen.loss, chosen.loss_stderr, most=2)} points.",
        "bold yellow",
    )
    page.say(
        f"{advice.best} is made {percent(best.make)} of the time, and {call} is made {percent(chosen.make)}."
    )
    return chosen.loss


def verb(advice: Advice) -> str:
    return "Call" if advice._question.decision == "call" else "Play"


def _runs(advice: Advice) -> dict[str, tuple[str, ...]]:
    return {run[0]: run for run in advice._question.runs}


def _show_verdict(page: Page, advice: Advice) -> None:
    best = advice.options[0]
    runs, is_call = _runs(advice), advice._question.decision == "call"
    _, *equals = runs[best.option]
    same = f" {listed(equals)} would do just the same." if equals else ""
    page.say(f"{verb(advice)} {best.option}.{same}", "bold green")
    page.say(
        f"{'It' if is_call else 'Your call'} is made {percent(best.make)} of the time, "
        f"and scores {with_error(best.expected_score, best.stderr)} on average."
    )
    chances = [outlook.win for outlook in advice.options]
    if advice.objective == "win" and max(chances) == min(chances) in (0, 1):
        page.say(
            f"The match was {'won' if best.win else 'lost'} in every playout, so the options are "
            f"ranked by margin."
        )
        return
    if advice.objective == "win":
        page.say(f"It gives the best chance of finishing first: {percent(best.win, best.deals)}.")
        usual = max(advice.options, key=lambda outlook: outlook.expected_score)
        if usual is not best and usual.option not in advice.too_close:
            page.say(
                f"Playing for the match changes the advice: for points alone, {usual.option} is best.",
                "yellow",
            )
    if close := [option for option in advice.too_close if option in runs]:
        names = listed([best.option, *close])
        page.say(
            f"Calls {names} are too close to separate."
            if is_call
            else f"{names} are too close to separate; a tie goes to the cheaper card.",
            "yellow",
        )


def _loss(advice: Advice, outlook: Outlook) -> str:
    if outlook.option == advice.best:
        return "best"
    if advice.objective == "win":
        return with_error(100 * outlook.loss, 100 * outlook.loss_stderr, most=2) + "%"
    return with_error(outlook.loss, outlook.loss_stderr)


def _show_options(page: Page, advice: Advice, most: int | None = None) -> None:
    first = "Win the match" if advice._question.position.standing else "Top the table"
    loss = {"score": "Loss", "margin": "Loss of margin", "win": "Loss of chance"}[advice.objective]
    runs = _runs(advice)
    rows = [
        (
            " ".join(runs[o.option]),
            with_error(o.expected_score, o.stderr, "+"),
            _loss(advice, o),
            percent(o.make, o.deals),
            percent(o.win, o.deals),
        )
        for o in advice.options
        if o.option in runs
    ]
    page.table(
        (advice._question.decision.capitalize(), "Expected score", loss, "Make", first),
        rows[:most],
        "rrrrr",
        bold_first=True,
    )


def show_tricks(page: Page, advice: Advice) -> None:
    best = advice.options[0]
    page.say(
        f"Tricks after {verb(advice).lower()}ing {best.option}: {best.mean_tricks:.1f} on average", "bold"
    )
    common = [taken for taken, chance in enumerate(best.tricks) if chance >= RARE]
    width = min(30, max(page.console.width - 12, 1))
    for taken in range(common[0], common[-1] + 1):
        chance = best.tricks[taken]
        page.say(f"{taken:>2} {percent(chance):>4} {bar(chance / max(best.tricks), width)}".rstrip())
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
