"""Keeping a site running.

`upkeep` is what every worker checks every few seconds, and `warming` is what every web process
keeps loaded. `first_start` prepares `serve`. `health`, `metrics` and `backups` are behind the
addresses and commands of those names.
"""
