"""Any file of a member's history, read by what is in it.

An upload is taken apart into tables: the files of a ZIP, the sheets of a workbook, the lists of a
JSON document. `columns` finds what each table's columns mean, and `rows` reads its entries.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import PurePosixPath

from movies.errors import InvalidInput
from movies.formats import columns, documents, film_lists, layout, limits, own, sites, words
from movies.formats.archive import Archive, check_size, is_zip
from movies.formats.columns import Columns, KnownColumns, NotAboutFilms
from movies.formats.entries import (
    NO_RATINGS,
    Answers,
    History,
    HistoryEntry,
    Kind,
    Question,
    clean_title,
    which_kind,
)
from movies.formats.headings import keys_of
from movies.formats.limits import Allowance, TooMuchForARequest
from movies.formats.rows import RowReader
from movies.formats.table import Table, read_tables

SPREADSHEET = "Spreadsheet"
MAX_NOTES = 20
_READABLE = (".csv", ".tsv", ".json", ".xlsx")
_LETTERBOXD_FILES = ("ratings", "watched", "watchlist", "diary")
# These folders hold files of the same names, which are not the member's present data.
_PAST_FOLDERS = frozenset(["deleted", "orphaned"])
_LETTERBOXD_FOLDERS = _PAST_FOLDERS | {"likes", "lists"}
_ID_COLUMNS = ("movieid", "filmid", "itemid", "item", "id", "key", "film", "movie")
_UNRATED_NOTES = {
    "watchlist": "Films without a rating or a status go on the watchlist.",
    "watched": "Films without a rating or a status count as seen.",
}


@dataclass(frozen=True)
class _Part:
    """One table of an upload."""

    table: Table
    path: str  # the name of its file
    label: str = ""  # what to call it beside the upload's other tables
    is_list: bool = False
    viewings_only: bool = False  # its ratings are old ones, and another table has the present ones


def read_history(
    data: bytes, name: str, answers: Answers | None = None, allowance: Allowance | None = None
) -> History:
    """Return a file's entries, with notes on how it was read.

    Raises `Question` where the file does not say enough, and `InvalidInput` if it is of no use.
    """
    return _Upload(answers or Answers(), allowance or Allowance()).read(data, name)


def read_film_list(
    data: bytes, name: str, allowance: Allowance | None = None
) -> tuple[list[HistoryEntry], list[HistoryEntry]]:
    """Return the entries of a file that is only to name films, as two lists.

    The first come from tables. The second are bare lines, each of which is a title or an id.
    """
    answers = Answers(rating_column=NO_RATINGS, kind="watchlist", date_order="dmy")
    entries = _Upload(answers, allowance or Allowance(), only_names=True).read(data, name).entries
    if not entries:
        raise InvalidInput("The file names no films.")
    return (
        [entry for entry in entries if entry.kind != "collection"],
        [entry for entry in entries if entry.kind == "collection"],
    )


@dataclass
class _Upload:
    answers: Answers
    allowance: Allowance
    only_names: bool = False  # what the member thought of the films does not matter
    left_out: list[str] = field(default_factory=list)

    def read(self, data: bytes, name: str) -> History:
        check_size(len(data))
        if is_zip(data) and not (archive := Archive(data)).is_workbook:
            parts = self._archive_parts(archive)
        else:
            parts = self._file_parts(data, name)
        first = list(islice(parts, 2))
        if len(first) != 1:
            history = self._read_all(chain(first, parts))
        elif isinstance(first[0], History):
            history = first[0]
        else:
            self._check_answers(first[0].table)
            history = self._read_part(first[0], alone=True)
        if history.source != own.SOURCE and len(history.entries) > limits.MAX_ROWS:
            raise limits.too_many_rows(limits.MAX_ROWS)
        left_out = [f"Not read: {_listed(self.left_out, 8)}."] if self.left_out else []
        return replace(history, notes=(*history.notes[:MAX_NOTES], *left_out))

    def _file_parts(self, data: bytes, path: str, label: str = "") -> Iterator[_Part | History]:
        """Yield a file's tables. An export of Double Feature's own comes ready read."""
        is_json = documents.is_json(data)
        if is_json:
            document = documents.read_json(data, self.allowance)
            if isinstance(document, dict) and document.get("format") == own.FORMAT:
                yield own.read_document(document, self.answers, self.allowance)
                return
            tables = list(documents.tables_of(document, self.allowance))
            if not (tables or label or document == []):
                raise InvalidInput("This JSON does not hold a list of films.")
        else:
            tables = read_tables(data, KnownColumns(), self.allowance)
        for table in tables:
            if own.is_own_table(table):
                yield own.read_table(table, self.answers, self.allowance)
                continue
            name = ", ".join(filter(None, [label, clean_title(table.name) * (len(tables) > 1)]))
            is_list = not table.header.present if is_json else self._is_list(table)
            if is_list:
                table = film_lists.as_list(table, None if is_json or is_zip(data) else data)
            yield _Part(table, path, name, is_list)

    def _is_list(self, table: Table) -> bool:
        if table.header.present and table.first_of(*_ID_COLUMNS, *keys_of("imdb", "tmdb")):
            # In a plain list, "Film" is a caption above titles.
            return table.header.keys in (("film",), ("movie",))
        return film_lists.is_list(table) or (self.only_names and not table.header.known)

    def _archive_parts(self, archive: Archive) -> Iterator[_Part | History]:
        tables = [path for path in archive.paths if path.suffix.lower() in _READABLE]
        texts = [path for path in archive.paths if path.suffix.lower() == ".txt"]
        # Beside tables, a text is a read-me unless it has a name such as "watchlist".
        readable = tables + [path for path in texts if not tables or words.kind_in_name(path.stem)]
        if not readable:
            raise InvalidInput("The ZIP holds no CSV, JSON or .xlsx file of ratings.")
        letterboxd = _letterboxd_files(archive, readable)
        has_ratings = any(path.stem.lower() == "ratings" for path in letterboxd)
        wanted = set(letterboxd or _outside(_PAST_FOLDERS, readable))
        for path in readable:
            label = clean_title(str(path))[-80:]
            try:
                data = self._unpack(archive, path) if path in wanted else b""
                if not data.strip():
                    self.left_out.append(label)
                    continue
                for part in self._file_parts(data, "/".join(path.parts[-2:]), label):
                    is_diary = has_ratings and path.stem.lower() == "diary"
                    yield replace(part, viewings_only=is_diary) if isinstance(part, _Part) else part
            except TooMuchForARequest:
                raise
            except InvalidInput as error:
                raise InvalidInput(f"{label}: {error}") from error

    def _unpack(self, archive: Archive, path: PurePosixPath) -> bytes:
        """Return a file of a ZIP, or nothing for a long table that is plainly not about films."""
        if archive.size(path) > layout.SAMPLE_BYTES and path.suffix.lower() in (".csv", ".tsv"):
            self.allowance.spend()
            header = layout.sniff(archive.read(path, layout.SAMPLE_BYTES), KnownColumns()).header
            has_ratings = not set(header.keys).isdisjoint(keys_of("rating"))
            if header.known and not (has_ratings or columns.names_films(header.keys)):
                return b""
        check_size(archive.size(path))
        return archive.read(path)

    def _check_answers(self, table: Table) -> None:
        for name in (self.answers.title_column, self.answers.rating_column):
            if name not in ("", NO_RATINGS) and not table.has(layout.column_key(name)):
                names = clean_title(", ".join(filter(None, table.header.names)))
                raise InvalidInput(f"There is no column “{name}”. The file has: {names}.")

    def _read_all(self, parts: Iterator[_Part | History]) -> History:
        """Join the tables that are about films, and leave out the others."""
        histories: list[History] = []
        doubts: list[Question] = []
        refusals: list[str] = []
        for part in parts:
            if isinstance(part, History):
                histories.append(part)
                continue
            try:
                histories.append(self._read_part(part, alone=False))
            except NotAboutFilms as refusal:
                self.left_out.append(part.label)
                refusals.append(f"{part.label}: {refusal}")
                if len(refusals) > limits.MAX_OTHER_FILES:
                    raise InvalidInput(f"The ZIP is full of other files. {refusals[0]}") from None
            except Question as question:
                if question.name not in ("kind", "title_column"):
                    raise
                # Exports hold searches, comments and the like, which are not worth a question.
                self.left_out.append(part.label)
                doubts.append(question)
        if not histories and (doubts or refusals):
            raise doubts[0] if doubts else InvalidInput(refusals[0])
        return _joined(histories)

    def _read_part(self, part: _Part, alone: bool) -> History:
        table, answers = part.table, self.answers
        if part.is_list and not (alone or _kind_in_names(part)):
            raise NotAboutFilms("This does not look like film ratings: it has no header.")
        if self.only_names:
            return History(SPREADSHEET, self._named_films(part))
        if part.is_list:
            answers = replace(answers, title_column="Title", rating_column=NO_RATINGS)
        table, person = columns.of_one_person(table, answers)
        if alone and part.table.rows and not table.rows:
            raise InvalidInput(f"No row of the file is “{answers.profile}”'s.")
        meaning = columns.recognise(table, answers, alone=alone)
        if part.viewings_only:
            meaning = replace(meaning, rating=None)
        site = sites.recognise(table)
        unrated = self._unrated_kind(part, meaning, site, alone)
        not_films = words.what_else_is_listed(table.name or PurePosixPath(part.path).stem)
        reader = RowReader(table, meaning, unrated, part.label, answers.date_order, not_films)
        entries = reader.entries(self.allowance)
        notes = _notes(part, meaning, person, is_sites=site is not None)
        if others := len(part.table.rows) - len(table.rows):
            notes.append(f"Only {answers.profile}'s rows are read, and not the other {others:,}.")
        if alone and unrated in _UNRATED_NOTES and any(e.kind == unrated for e in entries):
            notes.append(_UNRATED_NOTES[unrated])
        return History(site.name if site else SPREADSHEET, entries, tuple(notes))

    def _unrated_kind(
        self, part: _Part, meaning: Columns, site: sites.SiteExport | None, alone: bool
    ) -> Kind | None:
        """Return what a row is if it has neither a rating nor a status. None skips such rows."""
        answered, named = self.answers.kind, _kind_in_names(part)
        # One answer cannot fit every file of a ZIP, so there it is for those that do not say.
        if kind := (answered or named) if alone else (named or answered):
            return kind
        if site and site.unrated and (alone or meaning.rating):
            return site.unrated
        if part.table.header.keys == sites.LETTERBOXD_UPLOAD:
            return "watched"
        says = meaning.rating or meaning.thumbs or meaning.has_statuses or meaning.played
        if says or meaning.watched_on or not part.table.rows:
            return None
        if alone and part.table.has("listedat"):
            return "watchlist"
        raise which_kind("The file has no ratings, and the file's name does not say.")

    def _named_films(self, part: _Part) -> list[HistoryEntry]:
        """Return a table's films, whatever it says of them. Bare lines are of kind "collection"."""
        table = part.table
        has_names = columns.names_films(table.header.keys)
        if not part.is_list and (has_names or not table.first_of(*_ID_COLUMNS)):
            title = "" if table.first_of(*keys_of("title", "films")) else "name"
            meaning = columns.recognise(table, replace(self.answers, title_column=title))
            return RowReader(table, meaning, None, part.label, "dmy").entries(self.allowance)
        key = "title" if part.is_list else table.first_of(*_ID_COLUMNS)
        word = table.row_word.capitalize()
        return [
            HistoryEntry(
                "collection", f"{word} {row.line}", clean_title(text), is_id=not part.is_list
            )
            for row, text in zip(table.rows, table.column(key), strict=True)
        ]


def _kind_in_names(part: _Part) -> Kind | None:
    path = PurePosixPath(part.path)
    names = (part.table.name, path.stem, path.parent.name if path.stem == "movies" else "")
    return next(filter(None, map(words.kind_in_name, names)), None)


def _letterboxd_files(archive: Archive, paths: list[PurePosixPath]) -> list[PurePosixPath]:
    """Return the files that hold the member's present data, if Letterboxd made this ZIP."""
    current = _outside(_LETTERBOXD_FOLDERS, paths)
    files = [path for path in current if path.stem.lower() in _LETTERBOXD_FILES]
    beginnings = (archive.read(path, 200).lower().replace(b"\0", b"") for path in files)
    return files if any(b"letterboxd" in beginning for beginning in beginnings) else []


def _outside(folders: frozenset[str], paths: list[PurePosixPath]) -> list[PurePosixPath]:
    return [path for path in paths if folders.isdisjoint(map(str.lower, path.parts))]


def _notes(part: _Part, meaning: Columns, person: str | None, is_sites: bool) -> list[str]:
    """Say which of a table's columns were read and which were not, and on what scale."""
    table = part.table
    if part.is_list or not table.rows:
        return []
    filled = [key for key in table.columns if table.sample(key)]
    used = [table.heading(key) for key in filled if key in meaning.used or key == person]
    unused = [table.heading(key) for key in filled if key not in meaning.used and key != person]
    note = f"Columns used{f' in {part.label}' if part.label else ''}: {_listed(used, 40)}."
    notes = [f"{note} Not used: {_listed(unused, 40)}." if unused else note]
    if meaning.rating in filled and meaning.rating and not is_sites:
        heading = clean_title(table.heading(meaning.rating))
        notes.append(f"The ratings in “{heading}” are read as out of {meaning.scale:g}.")
    if meaning.thumbs:
        notes.append("Where a row has no stars, a thumb up is 5 stars and a thumb down is 1.")
    return notes


def _listed(names: list[str], at_most: int) -> str:
    more = f" and {len(names) - at_most} more" if len(names) > at_most else ""
    return ", ".join(clean_title(name)[-80:] for name in names[:at_most]) + more


def _joined(histories: list[History]) -> History:
    sources = [history.source for history in histories if history.source != SPREADSHEET]
    # The rules for an own export hold only if everything is from one.
    is_mixed = own.SOURCE in sources and any(each.source != own.SOURCE for each in histories)
    return History(
        sources[0] if sources and not is_mixed else SPREADSHEET,
        [entry for history in histories for entry in history.entries],
        tuple(dict.fromkeys(note for history in histories for note in history.notes)),
        method=next((history.method for history in histories if history.method), ""),
        current=min((history.current for history in histories), default=1.0),
        collections={k: v for history in histories for k, v in history.collections.items()},
    )
