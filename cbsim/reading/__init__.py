"""What the readers of users' files share. Nothing here knows a game's rules.

- `text`: decoding a file into lines, whatever its encoding, and reading a whole TOML file.
- `lines`: numbering lines, skipping comments, and refusing a file that runs on without a hand or a deal.
- `kinds`: recognising a file's format from its first bytes or lines, so that an error can name a wrong one.
- `json_values`: streaming the values of a JSON file, each with its line number.
- `shapes`: checking parsed JSON or TOML against a `msgspec.Struct`.
- `pbn`: the syntax of Portable Bridge Notation, which holds both hands and played deals.
- `notes`: gathering the warnings about a file, so that a repeated one is shown once.
"""
