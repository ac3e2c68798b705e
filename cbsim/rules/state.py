from cbsim.rules.cards import Melds
from cbsim.rules.rules import State, new_state

__all__ = ["Melds", "State", "new_state"]
