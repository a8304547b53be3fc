"""Film titles and people's names as text. Nothing here imports Django.

Start at `spelling`, which parses a title and folds it for comparing. `matching` finds the film that
one row means, `pairing` joins two whole lists, and `twins` finds the films that are listed twice.
All three take near misses from `near`. `search` and `names` search as someone types.
"""
