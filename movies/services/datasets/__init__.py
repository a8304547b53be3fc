"""An operator's data sets: loading them, joining their films to the catalogue, removing them.

Start at `job`, which carries out one of the `requests` that `tasks` queues. `sources` gets the
files, and `movies.formats.datasets` reads them. `loading` then takes an import through `joining`,
`storing` and `film_writes`, to the one transaction that puts it in use. `fact_writes` follows it.
"""
