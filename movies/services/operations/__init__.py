"""Keeping a site running.

`upkeep` is what every worker checks every few seconds, and `warming` is what every web process
keeps loaded. `first_start`, `health` and `backups` serve the commands and pages of those names.
"""
