"""The site's pages, with one module for each subject. Start at `urls`.

`viewers` says who is looking, `lists` reads a list's address, `cards` prepares films for the grid,
and `responses` answers both scripts and plain forms.
"""
