"""Whether a service's lists are used.

`shown` logs each list and the events that carry its id, and `tallies` adds them up. `reports`
gives the totals by scenario and day, and `experiments` compares two arms.
"""
