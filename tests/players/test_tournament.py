from cbsim.games.registry import load_game
from cbsim.players.tournament import TournamentBot
from cbsim.rules.actions import Decision

EIGHT_TOP_SPADES = [*(f"{rank}S" for rank in "1KQJT987"), "2H", "3H", "2D", "3D", "2C"]


def test_it_warms_up_even_if_its_own_calls_have_the_deal_thrown_in():
    """In the deal that it warms up on, its calls come to 11."""
    bot = TournamentBot(load_game(rules="bhoos min-total=12"), "win", "strong", 1, longest_thought=0)
    bot.warm_up()
    context = {"round": 1, "players": {name: {"totalPoints": 0, "bid": 0} for name in "abcd"}}
    request = {"playerId": "a", "playerIds": list("abcd"), "cards": EIGHT_TOP_SPADES, "context": context}
    assert bot.answer(Decision.CALL, request, 0) == 8
