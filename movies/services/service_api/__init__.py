"""What an outside service keeps here, under its own user and item ids.

`items`, `users` and `collections` write it, a row at a time by the rules in `bulk`. `lists` ranks
it, and `ids` translates between the service's ids and the site's.
"""
