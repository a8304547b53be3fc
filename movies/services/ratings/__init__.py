"""What each person has said about films.

Start at `ratings`, through which every rating is written, and at `tastes`, which reads someone's
ratings and `marks` back for a list. `visitors` does both for people with no account. `counting`
decides which of the members' ratings and watches others may see, by the rule in `groups`.
`viewings` stores the views and plays of a service's users.
"""
