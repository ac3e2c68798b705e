"""What any program needs. Nothing here knows about cards.

- `files`: opening a user's file, and finding its encoding and format version.
- `saving`: writing a file so that no result is lost. `locks` keeps two runs from writing to one name.
- `signals`: the signals that stop a run, and holding them back during a save.
- `parallel`: running blocks of work on threads, with the results in order.
- `statistics`: means with their standard errors, and confidence intervals.
"""
