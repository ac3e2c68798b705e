"""A person at the card table: playing against cbsim, following a real game, and practising in a quiz.

| Part | Holds | Front ends |
|---|---|---|
| `against_cbsim.py` | A match that cbsim deals, with hints and undo | `cbsim play`, the Play screen |
| `following/` | A game at a real table, as one player reports it | `cbsim follow`, the Analyse screen |
| `quiz.py` | Choosing exercises, and marking the answers | `cbsim quiz`, the Practise screen |

The other files say what a player is shown, at the terminal, on the page or on both:

| File | Shows | On |
|---|---|---|
| `commentary.py` | A deal as it goes: its heading, the table as text, and the news of each action | Both |
| `results.py` | The end of a deal or a match, and the score sheet | Both |
| `card_table.py` | The table as data, which `web/page/common/table.js` draws | The page |
| `choice.py` | The legal actions, as buttons and cards to tap | The page |

Nothing here prints, or waits for input. The front ends, in `cbsim/cli/` and `cbsim/web/screens/`, pass in
what the user typed or tapped, and render the sentences and `Document`s that come back.
"""
