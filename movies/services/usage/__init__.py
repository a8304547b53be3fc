"""Whether a service's lists are used.

Start at `shown`, which logs each list. `tallies` credits events to the lists and adds both up, and
`reports` gives the totals by scenario and day. `arms` splits the users of an experiment, and
`experiments` compares the two halves.
"""
