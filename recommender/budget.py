"""How large an exact textbook model may be, and what takes its place past that."""

PAIR_BYTES = 100_000_000  # the most that stored cosines may take
# The most that `binary` may keep as signs instead. It is less, because each query reads them all.
SIGN_BYTES = 20_000_000
NEIGHBORS_PAST_BUDGET = 200
