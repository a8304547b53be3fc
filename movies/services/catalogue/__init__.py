"""The films, and what everyone together thinks of them.

Start at `snapshots`: a request reads the catalogue (`arrays`) and its figures (`crowd`) through
one snapshot. `films` changes films, `search` and `matching` find them by title, and `artwork`
fetches their posters.
"""
