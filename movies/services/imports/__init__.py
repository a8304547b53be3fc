"""A member's own history, in and out.

A file becomes an `Import` with one `ImportRow` for each of its rows (`uploads`). Rows are matched
to films (`rows`) and compared with the account (`effects`). Nothing reaches the account until the
import is applied (`applying`), and each write is recorded so that it can be undone (`writes`).
"""
