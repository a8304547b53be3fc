"""Reads and checks a data set's files. Nothing here touches the database.

Start at `reading`, which turns files into `Contents`. `layouts` decides which file holds what, and
`films`, `ratings` and `tags` read one each. `imdb` reads IMDb's daily files. `options` lists what
an operator can say about files that leave something open.
"""
