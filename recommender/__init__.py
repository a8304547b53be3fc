"""Item-item recommenders that explain their scores: ratings in, ranked films out.

Importing this package, loading a model and querying it need only NumPy.
"""

from recommender.methods import METHODS, train, train_all
from recommender.model import Context, Film, Model
from recommender.picks import NOT_INTERESTED, RATED, WATCHED, Link, Part, Pick
from recommender.storage import FORMAT, FormatError, load, save

__all__ = [
    "FORMAT",
    "METHODS",
    "NOT_INTERESTED",
    "RATED",
    "WATCHED",
    "Context",
    "Film",
    "FormatError",
    "Link",
    "Model",
    "Part",
    "Pick",
    "load",
    "save",
    "train",
    "train_all",
]
