"""Every user's top list in one file, made by all of the workers together.

Start at `files`, which asks for a file and reads it. `job` makes it, and `lines` is its format.
"""
