"""What a data set may hold. MovieLens 32M is far below all of these."""

GIGABYTE = 1024**3

MAX_UPLOAD_BYTES = 2 * GIGABYTE  # and the same for a download
MAX_UNPACKED_BYTES = 20 * GIGABYTE  # of each file, and of a ZIP's files together
MAX_TABLE_BYTES = GIGABYTE // 4  # films and links, which are read whole
MAX_FILES = 1000
MAX_LINE_CHARACTERS = 1024**2
MAX_FILMS = 1_000_000
MAX_RATERS = 10_000_000
MAX_DISTINCT_RATINGS = 100_000
MAX_ID_LENGTH = 200
