"""Showing results. A feature builds each of its outputs once, as a `Document`, and a front end renders it.

- `document`: the `Document`, which holds sentences, tables and charts as data.
- `wording`: figures and hands as text.
- `terminal`, `page` and `markdown`: the renderers. `markdown` also makes HTML, for reports and notebooks.
- `charts` and `chart_files`: the look of every matplotlib chart, and saving one.

A new output format is one more renderer, which handles every kind of `Block` in `document`, as `markdown`
does. The guide in `cli/__init__.py` says how to give it a flag.
"""
