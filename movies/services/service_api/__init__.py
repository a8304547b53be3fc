"""What an outside service keeps here, under its own user and item ids.

`items`, `users`, `events` and `collections` write it, a row at a time by the rules in `bulk`, and
`ids` translates between the service's ids and the site's. For lists, start at `lists`. `offers`
holds the items' attributes and windows, `conditions` tests their `fields`, and `scenarios` stores
rules.
"""
