"""Contests between players on duplicate deals: the arena, for one table, and the ladder, for a whole field.

arena, ladder    `cbsim.arena` and `cbsim.ladder`: reading their keywords, and running them
arena_result     An arena's figures, how they are summed, and their table and chart
ladder_result    A ladder's figures, and their sentences, table and chart
ratings          The statistics behind a ladder's ratings and its sequential test
result           What the two results share
duplicate        The deals, and playing them among policies
outside_players  Playing them when some players are bots or `search`
outcomes         The arrays that playing them gives
"""
