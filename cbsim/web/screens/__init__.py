"""What the server does for each of the page's screens: `analyse`, `play`, `review` and `practise`.

`games` describes the forms that they share. Each function here takes a request's body and `tell`, calls a
feature, and passes the result to `tell` in one or more dicts. Each of those goes to the page at once, as JSON
(see `cbsim.web.jobs`). The scripts that draw them are in the folder of the same name in `page/`.
"""
