"""Advice on any decision: what to call, pass or play, and why. docs/method.md explains the method.

An *action* is one call, pass or card, which users know as an option. The *asking seat* is the one that the
advice is for, and "we" in these modules means that seat. A *playout* is one action played to the end of one
sampled deal.

A request goes through these in order:

- `request`: `cbsim.advise`. It turns the user's keywords into a question and its settings.
- `worlds/`: samples whole deals that fit what the asking seat has seen.
- `search/`: plays each action out in those deals and ranks the actions, giving an `Evaluation`.
- `why/`: measures how the best action differs from another, giving an `Explanation`.
- `ideas/`: names the idea behind that difference, such as a finesse.
- `show/`: puts it all into sentences, tables and charts.
- `result`: `cbsim.Advice`, which is what Python users get back.

`hints` is a quicker way in, for a game that is being played. `warmup/` compiles what advice will need, on
other cores.
"""
