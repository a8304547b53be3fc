"""Posters and plots from TMDB, with the operator's own key. They are for display only.

Start at `job`, which `schedule` starts and which asks `tmdb`. Pages read the results through
`showing`.
"""
