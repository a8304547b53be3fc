"""Building the models, storing them, and loading the active one.

`rebuilds` decides when to build, and `job` is the build from start to end. `versions` switches
between the results, `artifacts` stores their files, and `rankers` opens them for a request.
"""
