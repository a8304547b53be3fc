"""Keeping each film in the catalogue once.

`adding` tidies a new film and warns if the catalogue may have it. `twins` finds the films that are
probably listed twice, and `merging` makes one film of two.
"""
