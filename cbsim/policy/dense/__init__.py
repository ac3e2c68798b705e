"""Dense networks, which multiply each input by a weight.

`strong` uses them for passes, discards and Pinochle's auction. Users' weights of format 1 use them for
everything, card play included.

| File             | Holds                                             |
| `network.py`     | The hidden layer, and the form of its feature set |
| `hand_inputs.py` | The inputs for choices before the card play       |
| `card_inputs.py` | The names of the inputs for playing a card        |
| `chooser.py`     | Working those out, and choosing the card          |
"""
