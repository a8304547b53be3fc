"""Who can log in, and what they may do.

Start at `accounts`, which makes and deletes them. `invitations` lets people sign up, `keys` lets
programs in, and `attempts` limits guessing.
"""
