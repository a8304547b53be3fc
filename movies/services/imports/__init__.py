"""A member's own history, in and out.

Start with `uploads`: a file, or any `History` of entries, becomes an `Import` with one `ImportRow`
for each entry. Rows are matched to films (`rows`) and compared with the account (`effects`).
Nothing reaches the account until the import is applied (`applying`), and each write is recorded so
that it can be undone (`writes`). What is too long for a web request is done by `job`.
"""
