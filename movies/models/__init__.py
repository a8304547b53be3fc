from movies.models.accounts import Attempt, Invitation, SentForm
from movies.models.artwork import Artwork
from movies.models.builds import Artifact, Chunk, LiveTrend, MemberTally, ModelVersion
from movies.models.connections import FilmRequest, LibraryItem, Link, Server
from movies.models.events import Experiment, ListDay, ListEvent, Participant, ShownList, Viewing
from movies.models.films import DistinctPair, ExternalId, Genre, MergedFilm, Movie
from movies.models.imports import Import, ImportChange, ImportChoice, ImportRow, MissingFilm
from movies.models.jobs import Job, JobPart
from movies.models.keys import ApiKey
from movies.models.lists import Collection, Feed, Mark, MovieNight
from movies.models.member_films import MemberFilm
from movies.models.people import Credit, Person
from movies.models.ratings import Contribution, Dataset, Rater, Rating, Tally
from movies.models.scenarios import Attribute, Offer, Scenario
from movies.models.site import Site
from movies.models.updates import Lookup, UpdateState
from movies.models.uploads import PendingFacts, UploadPiece

__all__ = [
    "ApiKey",
    "Artifact",
    "Artwork",
    "Attempt",
    "Attribute",
    "Chunk",
    "Collection",
    "Contribution",
    "Credit",
    "Dataset",
    "DistinctPair",
    "Experiment",
    "ExternalId",
    "Feed",
    "FilmRequest",
    "Genre",
    "Import",
    "ImportChange",
    "ImportChoice",
    "ImportRow",
    "Invitation",
    "Job",
    "JobPart",
    "LibraryItem",
    "Link",
    "ListDay",
    "ListEvent",
    "LiveTrend",
    "Lookup",
    "Mark",
    "MemberFilm",
    "MemberTally",
    "MergedFilm",
    "MissingFilm",
    "ModelVersion",
    "Movie",
    "MovieNight",
    "Offer",
    "Participant",
    "PendingFacts",
    "Person",
    "Rater",
    "Rating",
    "Scenario",
    "SentForm",
    "Server",
    "ShownList",
    "Site",
    "Tally",
    "UpdateState",
    "UploadPiece",
    "Viewing",
]
