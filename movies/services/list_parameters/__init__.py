"""The one definition of a list's parameters, for the pages, both APIs and the commands.

Start at `filters`, where each filter is one function: add one there, and every list takes it.
`reading` has the other parameters and turns them all into a `Query`. `values` and
`catalogue_values` check what callers type.
"""
