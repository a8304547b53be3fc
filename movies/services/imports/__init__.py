"""A member's own history, in and out.

Start at `uploads`: a file becomes an `Import`, here called a batch, with one `ImportRow` for each
entry. Rows are matched to films (`rows`) and compared with the account (`effects`). Nothing reaches
the account until the import is applied (`applying`), and each write is recorded so that it can be
undone (`writes`). What is too long for a web request is done by `job`. `exports` is the way out.
"""
