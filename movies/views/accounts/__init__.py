"""The account pages: `entry` gets people in, and `own` and `keys` are for those who are in."""
