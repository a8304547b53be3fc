"""Who can log in, and what they may do.

Start at `accounts`, which makes and deletes them, and `permissions`, which holds every rule of
access. `invitations` lets people sign up, `passwords` lets them in, `keys` lets programs in, and
`attempts` limits guessing.
"""
