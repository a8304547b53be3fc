"""Keeping each film in the catalogue once.

`intake` finds or adds the films that an outside source describes, and `improving` says what such a
source may change. `adding` takes one film by hand, and warns if the catalogue may have it.
`member_films` lets members do both, and `editing` stores staff's corrections. `twins` finds the
films that are probably listed twice, and `merging` makes one film of two.
"""
