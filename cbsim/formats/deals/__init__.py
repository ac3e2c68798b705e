"""Reading and writing files of played deals.

A format's reader gives a `WrittenDeal`, which is just what the file says. `checking` replays that against the
rules and gives a `Record`, which is a `DealLog` with its game and its players' names.

- `files`: the way in. `DealFile` recognises the format, calls its reader and has each deal checked.
- `written`: `WrittenDeal`, and what else the readers share.
- `checking`: from a `WrittenDeal` to a `Record`, working out any hands that the play reveals.
- `records`: `Record`, and cbsim's own format for one, which is a line of JSON.
- `typed`: deals that a person typed as plain text.
- `pbn`: Portable Bridge Notation. `trickster` has the options and totals that Trickster Cards adds to it.
- `egn`: Euchre Game Notation.
- `bhoos`: the match logs of the Bhoos tournament.

To add a format:

1. Write a module that yields a `DealInFile` for each deal. It need not check the rules. A fact that no format
   has given before also needs a field in `WrittenDeal`.
2. Recognise it in `DealFile._deals_in`, and name it in `_FORMATS_READ` there and in `cli/review.py`'s help.
3. If `reading/kinds.py` refuses it by name, as it does LIN and RBN, start its reader before that check.
"""
