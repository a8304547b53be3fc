"""Uploaded files wait in the database, for the worker may be on another host."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import InvalidInput, NotFound
from movies.formats.datasets import files, limits
from movies.formats.datasets.files import DataFile
from movies.formats.entries import clean_title
from movies.models import UploadPiece
from movies.models.site import new_token
from movies.services.base import bulk_writer

PIECE_BYTES = 4 * 1024**2
MAX_UPLOADED_FILES = 10
# Long enough to answer a question about the files without sending them again.
KEEP = timedelta(days=1)


def check_size(size: int) -> None:
    if size > limits.MAX_UPLOAD_BYTES:
        raise InvalidInput(
            f"The upload is larger than the limit of {limits.MAX_UPLOAD_BYTES // limits.GIGABYTE}"
            " GB. Compress it, or use the import_dataset command."
        )


def save(uploaded: Sequence[UploadedFile]) -> str:
    """Store uploaded files, and return the token for `ImportRequest.upload`."""
    if len(uploaded) > MAX_UPLOADED_FILES:
        raise InvalidInput(f"Upload at most {MAX_UPLOADED_FILES} files, or one ZIP.")
    check_size(sum(file.size or 0 for file in uploaded))
    token, batches = new_token(), bulk_writer.AdaptiveBatches(1)
    for number, file in enumerate(uploaded):
        name = clean_title(file.name or "")[-200:] or "ratings.csv"
        file.seek(0)
        while data := file.read(PIECE_BYTES):
            with batches.take():
                UploadPiece.objects.create(token=token, file=number, name=name, data=data)
    return token


def pieces(token: str) -> QuerySet[UploadPiece]:
    return UploadPiece.objects.filter(token=token)


def fetch(token: str, folder: Path, progress: Callable[[float], None]) -> list[DataFile]:
    """Write an upload's files into a folder on this host, and return them."""
    ids = list(pieces(token).order_by("pk").values_list("pk", flat=True))
    if not ids:
        raise NotFound("The uploaded files are no longer here. Upload them again.")
    names = {}
    for done, pk in enumerate(ids):
        piece = UploadPiece.objects.get(pk=pk)
        path = folder / f"upload-{piece.file}"
        names[path] = piece.name
        with path.open("ab") as out:
            out.write(piece.data)
        progress(done / len(ids))
    return [files.on_disk(path, name) for path, name in names.items()]


def expired() -> QuerySet[UploadPiece]:
    return UploadPiece.objects.filter(created_at__lt=timezone.now() - KEEP)


def delete(unwanted: QuerySet[UploadPiece]) -> None:
    batches = bulk_writer.AdaptiveBatches(1)
    for pk in list(unwanted.values_list("pk", flat=True)):
        with batches.take():
            UploadPiece.objects.filter(pk=pk).delete()
