"""Deals played at random, and writers of other programs' formats, by which the readers are tested."""

import random
from itertools import islice

from cbsim.formats.deals.records import Record
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import PASS, names_of
from cbsim.rules.deal_log import DealLog

NAMES = "Asha", 'Bo "the Bold"', "Cy; Jr", "Di {2}"
HAND = "Q9753.A4.KQ7.642"
HANDS = f"{HAND} AK2.K95.J32.AK53 JT8.QJT8.A98.QJT 64.7632.T654.987"
SPADES = f'[Dealer "W"]\n[Deal "N:{HANDS}"]\n[Auction "N"]\n4 4 3 1\n'
SPADES += '[Play "N"]\nHA H5 H8 H2\nH4 HK HT H3\nC2 CA CT C7\n'
TYPED = """
# Friday
Players: Asha, Bo, Cy, Di
Calls: 3 2 3 8
Hand 4: Q9753.A4.KQ7.642
1. 5H 9H KH AH
trick 2: QS KS AS 2S
"""
# The games whose every part PBN has a tag for, as `as_pbn` writes it.
TAGGED_GAMES = "callbreak", "spades", "hearts", "whist", "ohhell", "euchre"


def random_log(game, seed, choices=None):
    """Return a whole deal, dealt and played at random. Seats mostly pass, or auctions would run high."""
    choices = choices or random.Random(seed)
    log = DealLog(*random_states(game, 1, rng_stream(seed)))
    while legal := log.state.legal_actions():
        log = log.after(PASS if PASS in legal and choices.random() < 0.7 else choices.choice(legal))
    return log


def random_record(name, seed, rule=()):
    choices = random.Random(seed)
    game = load_game(name, rule=rule).for_round(choices.randrange(1, 12))
    return Record(game, NAMES, random_log(game, seed, choices))


def tricks_of(record):
    """Return each trick as a list of seats and their cards, in the order played."""
    play = record.state.play
    turns = iter(zip(play.seats, play.cards, strict=True) if play else ())
    return list(iter(lambda: list(islice(turns, play.trick_size if play else 1)), []))


def as_pbn(record, dealer=0):
    """Return a deal's tags as Trickster Cards writes them, each as its name, value and section."""
    state, point = record.state, lambda seat: "NESW"[(dealer + 1 + seat) % 4]

    def backwards(cards):
        return "".join(card[::-1] for card in cards)

    def holding(hand):
        return ".".join("".join(card[0] for card in hand if card[1] == suit) for suit in "SHDC")

    tags = [("Event", "Friday", []), ("GameCode", record.game.spec.title.replace(" ", ""), [])]
    if "hook" in record.game.rules.house.values:
        tags.append(("GameOptionsJson", '{"hookRule":false,"noWatching":true}', []))
    names = {"N": "North", "E": "East", "S": "South", "W": "West"}
    tags += [(names[point(seat)], name, []) for seat, name in enumerate(record.players)]
    tags += [("Dealer", point(3), []), ("Deal", f"{point(0)}:{' '.join(map(holding, state.dealt))}", [])]
    if state.turned:
        tags.append(("Undealt", backwards([state.turned]), []))
    if state.calls:
        symbol = dict(zip("SHDC", "♠♥♦♣", strict=True))
        calls = [
            call.replace("order", (state.turned or "  ")[1]).replace("-", "")
            for call in names_of(state.calls)
        ]
        tags.append(
            ("Auction", point(0), [symbol.get(call[0], call[0].upper()) + call[1:] for call in calls])
        )
    for seat, cards in enumerate(state.gave):
        if cards and state.turned:
            tags.append(("CardsAdded", f"{point(seat)}:{backwards([state.turned])}", []))
            tags.append(("CardsRemoved", f"{point(seat)}:{backwards(cards)}", []))
        elif cards:
            taker = next(other for other in range(4) if state.got[other] == cards)
            tags.append(("CardsPassed", f"{point(seat)}:{point(taker)}:{backwards(cards)}", []))
    if tricks := tricks_of(record):
        leader = tricks[0][0][0]
        columns = [
            dict(trick).get((leader + column) % 4, "-")[::-1] for trick in tricks for column in range(4)
        ]
        tags.append(("Play", point(leader), columns))
    return tags


def pbn_text(tags, gap=lambda: " ", inside=lambda: "", remark=lambda: ""):
    """`gap` goes between tokens, `inside` between those of a tag, and `remark` after a call or card."""
    text = ""
    for name, value, section in tags:
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        text += f'[{inside()}{name} {inside()}"{escaped}"{inside()}]{gap()}'
        text += "".join(token + remark() + gap() for token in section) + "\n" * (gap() == " ")
    return text.rstrip() + "\n"


def as_egn(record, dealer=0, with_hands=True):
    state, calls = record.state, names_of(record.state.calls)

    def by_chair(by_seat):
        return [by_seat[(chair - dealer - 1) % 4] for chair in range(4)]

    def spelt(cards):
        return [card[0] + card[1].lower() for card in cards]

    words = [call.removesuffix("-alone") for call in calls]
    bidding = {
        "type": "EUCHRE_BIDDING",
        "calls": [word.lower() if len(word) == 1 else word.title() for word in words],
        "isAlone": calls[-1].endswith("alone"),
    }
    start = {"dealer": dealer, "upCard": spelt([state.turned])[0]}
    if with_hands:
        start["playerCards"] = by_chair(list(map(spelt, state.dealt)))
        if state.gave[3]:
            (bidding["discard"],) = spelt(state.gave[3])
    play = {"type": "TRICK_PLAY", "tricks": [spelt(card for _, card in trick) for trick in tricks_of(record)]}
    return {
        "fileType": "Euchre Game Notation",
        "version": "1.4",
        "metadata": {"players": by_chair(record.players), "initialScore": [0, 0], "ruleset": {"std": False}},
        "deals": [{"dealNumber": 0, "initialState": start, "phases": [bidding, play]}],
    }


def as_bhoos_log(keys, dealer):
    """Return the parsed JSON of a Call Break record as the log of a match of that one deal."""

    def by_chair(by_seat):
        return [by_seat[(chair - dealer - 1) % 4] for chair in range(4)]

    cards = keys["played"].replace("A", "1").split()
    deal = {
        "dealer": dealer,
        "cards": by_chair([hand.replace("A", "1").split() for hand in keys["hands"]]),
        "bids": by_chair(list(map(int, keys["calls"]))),
        "actions": [{"cards": cards[turn : turn + 4]} for turn in range(0, 52, 4)],
    }
    return {"players": by_chair(keys["players"]), "rounds": [deal]}
