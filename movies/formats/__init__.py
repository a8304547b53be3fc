"""Reading and writing files. Nothing here imports Django or touches the database.

For a member's history, start at `history`, which turns an upload into `entries`. `own` is this
site's export. `datasets` reads an operator's data sets. Both read tables with `table` and `layout`,
and cells with `values`, `dates` and `scales`. `facts` describes a film as any outside source may.
"""
