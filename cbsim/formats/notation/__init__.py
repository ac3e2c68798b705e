"""Reading what a user types, in a flag, a form, a file or at a prompt.

- `actions`: calls and the other options, by name.
- `entries`: a typed line in which calls and cards are mixed.
- `position`: the parts of a position, such as `--played` and `--meld`.
- `standing`: the score of a match, as in `--scores`, `--round` and `--bags`.

Every card that a user types, and every card in a file, is read by `rules/card_notation.py`, so a new spelling
of a rank goes there. The names and symbols of the suits are in `rules/cards.py`, since output uses them too.
"""
