"""The films, their people and facts, and what everyone together thinks of them.

Start at `snapshots`: a request reads the catalogue (`arrays`) and its figures (`crowd`) through one
snapshot. `films` and `facts` change films. `search` and `people` find what someone types, and
`finding` finds the film that a file's row means. `artwork` fetches posters.
"""
