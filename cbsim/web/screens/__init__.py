"""What the server does for each of the page's screens: `analyse`, `play`, `review` and `practise`.

`games` describes the forms that they share. The function for a route takes the request's body and a callback
named `tell`. It calls a feature, and passes the result to `tell` in one or more dicts, which are called
*events*. Each event goes to the page at once, as JSON (see `cbsim.web.jobs`). So "tell" in a docstring here
means "send to the page". A screen's scripts are in the folder of the same name in `cbsim/web/page/`.
"""
