"""Every list of films that a page, the API or a command shows.

Start at `recommending`, which turns a taste and a `queries.Query` into a `listings.Listing`.
Each of the other modules makes one more kind of list from the same pieces, and `front_page`
puts several together for For you.
"""
