"""A person at the card table: playing against cbsim, following a real game, and practising in a quiz.

| Part | Holds | Front ends |
|---|---|---|
| `against_cbsim.py` | A match that cbsim deals, with hints and undo | `cbsim play`, the Play screen |
| `following/` | A game at a real table, as one player reports it | `cbsim follow`, the Analyse screen |
| `quiz.py` | Choosing exercises, and marking the answers | `cbsim quiz`, the Practise screen |

Playing and following share three modules. `commentary.py` has what a player is told during a deal, and
`results.py` what they are told when a deal or a match ends. `choice.py` turns legal actions into buttons.

Nothing here prints, or waits for input. The front ends, in `cbsim/cli/` and `cbsim/web/screens/`, pass in
what the user typed or tapped, and render the sentences and `Document`s that come back.
"""
