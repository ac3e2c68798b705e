"""What Call Break, Spades and Oh Hell share: each seat in turn bids, once, the tricks that it will take."""
