"""Setting up the catalogue and keeping it up to date, from MovieLens, Wikidata and Wikipedia.

Start at `job`, which `schedule` starts with one of the `choices`. It adds `recent_films`, and then
makes `lookups` for every film's facts and plot. `wikidata` and `wikipedia` ask those sources,
within the limits that `pacing` keeps.
"""
