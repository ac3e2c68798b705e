"""Whoever fills a seat. A player is given a `View`, and so never sees another seat's cards.

    roster         What a player is, and how a name such as `strong` or `mybot.py:Bot` becomes one
    referee        `Entrant`, which holds a player to the rules and a time limit
    clock          That time limit
    outside        Asking entrants for their moves at paused tables

The kinds of player:

    policy         One of the kernel's policies, asked one decision at a time
    search         `search`, which takes quick advice at every decision
    tournament     `search` on the clock of the Bhoos tournament, for `cbsim serve`
    remote         A bot at an HTTP address
    from_arrays    A function that was trained in `Env`
    bot_file       A user's class, loaded from its file. `watched_files` notes what else it reads
"""
