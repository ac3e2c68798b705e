"""Playing matches at many tables at once, including tables that pause for a player outside the kernel.

The kernel plays a deal from start to finish with its own policies. An *outside* player is one that it cannot
move for: a user's bot, `search`, or the learner in `Env`. This package stops each table at such a player's
turn, shows that player what it may see, and carries on with the answer.

A *table* here is one match and its current deal. It is not the state of the card play in
`kernel/table.py`. An *observation* is the array that `Env` gives its learner, except where a policy's own
is imported from `policy/observation.py`.

    match_loop     The one loop that deals, plays and scores matches, for the arena and `Env`
    pausing        Tables for that loop that pause for outside players
    endless        The tables behind `Env`, whose matches never stop
    batch          Tables whose deals share a setup, such as a hand size, each at its own turn
    storage        The arrays in which a batch keeps its deals
    before_play    Running a game's phases at a batch's tables
    views          A paused table as a `View` or a `DealLog` of the plain rules
    actions        The numbered actions, with the look-up tables that compiled code needs
    features       The names and sources of an observation's features
    view_features  The same features from a `View`, in plain Python
    layout         The rows in which a batch keeps each table's progress
    turns, play    Compiled stages: the turns before the play, and the play
    cards, observe Compiled stages: converting cards, and writing observations

To add a feature to `Env`'s observation, give it a row in `layout`, and write that row in `turns` or `play`,
whichever sees it happen. Then name it in `features`, and work it out again in `view_features`.
"""
