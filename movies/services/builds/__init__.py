"""Building the models, storing them, and loading the active one.

`rebuilds` decides when to build, and `job` is the build from start to end. `versions` switches
between the results, `artifacts` stores their files, and `rankers` opens them for a request.
`training_data` is what a build reads, and `live_trend` is what has happened since. Both read it
through `activity`.
"""
