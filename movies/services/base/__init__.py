"""Small tools that know nothing about films.

`sql` and `bulk_writer` run plain SQL where the ORM is too slow. `memo` keeps values in a process,
and `caching` shares them between processes. `inputs` checks the names, choices and ids that people
type, and `records` the fields of an API call. `sent_forms` remembers which forms have been acted
on. `web` calls outside hosts.
"""
