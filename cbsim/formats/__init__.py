"""How cards, hands and deals are written down, and the readers and writers of each format.

- `notation`: what a user types, such as a card, a call, a position or the score of a match.
- `hands`: files of hands to be advised on, which `cbsim batch` reads.
- `deals`: files of played deals, which `cbsim review` and `cbsim profile` read, and cbsim's own records.
- `table_writers`: writing rows of results as CSV, JSON Lines, a workbook or Parquet.
- `config`: the settings in the user's cbsim.toml, which `config_file` reads.
- `bhoos`: the HTTP requests of the Call Break bot tournament named Bhoos.

A new file format gets its own module in `hands` or `deals`. Each of those packages lists the steps.
What any reader needs, such as decoding text, is in `cbsim.reading`.
"""
