"""What the server does for each of the page's screens: `analyse`, `play`, `review` and `practise`.

`games` describes the forms that they share. Each function here takes a request's body and `tell`, calls a
feature, and tells the result as events (see `cbsim.web.jobs`). None holds any game logic.
"""
