"""The small language in which users write conditions, measures, the axes of charts, and strategies.

`docs/lab.md` describes it. An expression goes through these files in order, and ends as a program that
`kernel/interpreter.py` runs on 32 deals at a time.

| File            | Holds                                                                      |
| `syntax.py`     | Parsing the text, and errors that give their place in it                   |
| `compiler.py`   | Walking the tree, to turn each part into a value                           |
| `scope.py`      | What names mean. `deal_scope.py` has those for a whole deal                |
| `hands.py`      | Counting a hand's cards, and the names that do so, such as `aces`          |
| `vocabulary.py` | The names and options that one game adds. Each game's folder may have one  |
| `values.py`     | Numbers, which are exact fractions, and words such as a suit               |
| `terms.py`      | The graph of operations on lanes that those are made of                    |
| `graph.py`      | Reading such a graph: its order, its bounds and its parts                  |
| `program.py`    | Assembling terms into instructions                                         |
| `questions.py`  | `Condition` and `Measures`: finished programs, for the layers above to run |

`strategies/` has the names for what one seat can see, and makes programs of a strategy's rules.

To add a name, give it a line in `HAND_FACTS` if it counts cards, and otherwise in the scopes where it makes
sense, or in one game's vocabulary. Then give it a twin in `tests/expressions/plain.py`, and describe it in
docs/lab.md.
"""
