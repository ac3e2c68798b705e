"""Games with a person: playing against cbsim, following a game at a real table, and the quiz."""
