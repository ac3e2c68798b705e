"""Finding out why the advised action beats another. The wording of the findings is in `advice/show`.

- `explain` is the way in, and returns an `Explanation`.
- `comparison` plays actions out in the same worlds, and measures how the outcomes of two of them differ.
- `tricks` works out who led and won each trick of those playouts. `advice/ideas` reads them to name an idea.
- `outcomes` counts what a player would notice in a finished deal: tricks, ruffs, bids made. A new kind of
  reason starts there.
- `layouts` finds the hidden card or suit break that the choice depends on.
- `examples` picks a typical deal that favours each action.
- `flips` finds the smallest change to the hand that would reverse the advice.
"""
