"""What every game is made of, in plain Python that needs no numba. Each game's own rules are in `games/`.

The table and the cards:
- `seating.py`: `Seating`, the number of seats and who partners whom.
- `cards.py`: `Pack` and `Hand`, and the bit masks in which the kernel holds cards.
- `ranking.py`: how the cards rank once trump is known.

One deal:
- `rules.py`: `Rules`, which each game subclasses, and `State`, a deal in progress. Start here.
- `actions.py`: the kinds of decision, and the actions that answer them.
- `trick_rules.py` and `card_play.py`: the options for trick play, and the play itself.
- `customs.py`: which of several equivalent cards people play.
- `scoring.py`: how a game's scores are described, and margins.
- `deal_log.py`: `DealLog`, a deal's start and every action since.

A match:
- `match.py`: `Match`, the facts of a game's matches, such as their length; and `Standing`, the score so far.
- `scoreboard.py`: `Scoreboard`, which adds up the deals, and decides when a match ends and who has won.
- `totals.py`: working out the round or the bags from the totals alone.

What people say and see:
- `house_rules.py`: declaring and choosing house rules.
- `view.py`: `View`, what a player is shown on its turn.
- `position.py`: `Position`, what a user tells `advise`, and the declaration of each of its parts.
- `auction.py` and `played_cards.py`: replaying the calls and the cards that a user reports.
- `card_notation.py`: reading cards and hands, in every spelling that cbsim accepts.
- `numbers.py`: reading the counts, seeds, seats and lists that a user types, for any command.
"""
