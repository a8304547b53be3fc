"""A model as one file: a JSON header, then plain arrays that `load` memory-maps.

Layout: MAGIC, the format number, the header's length, the header, each array in C order at a
multiple of ALIGN bytes, and a CRC-32 of all that. Arrays of Python objects, such as string ids, are
lists in the header.
"""

import json
import math
import mmap
import os
import struct
import zlib
from pathlib import Path
from uuid import uuid4

import numpy as np

from recommender.methods import METHODS, model_class
from recommender.model import Model

FORMAT = 3
MAGIC = b"DFMODEL\n"
ALIGN = 64
_PREFIX = struct.Struct("<8sQQ")


class FormatError(ValueError):
    """The file is not a whole model in this version's format."""


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write the model. The file appears whole or not at all."""
    arrays = {name: array for name, array in model.arrays.items() if array.dtype != object}
    header = {
        "method": model.method,
        "info": model.info,
        "arrays": {name: (array.dtype.str, array.shape) for name, array in arrays.items()},
        "lists": {name: a.tolist() for name, a in model.arrays.items() if name not in arrays},
    }
    text = json.dumps(header).encode()
    draft = Path(f"{os.fspath(path)}.{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            head = _PREFIX.pack(MAGIC, FORMAT, len(text)) + text
            file.write(head)
            checksum = zlib.crc32(head)
            for array in arrays.values():
                for piece in (bytes(-file.tell() % ALIGN), np.ravel(array).view(np.uint8).data):
                    file.write(piece)
                    checksum = zlib.crc32(piece, checksum)
            file.write(checksum.to_bytes(4))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: str | os.PathLike[str], *, verify: bool = True) -> Model:
    """Open a saved model. Processes that load the same file share its memory.

    A caller that has checked the file already can save reading all of it with `verify=False`.
    """
    with Path(path).open("rb") as file:
        prefix = file.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size or not prefix.startswith(MAGIC):
            raise FormatError(f"{path} is not a model file.")
        _, number, header_size = _PREFIX.unpack(prefix)
        if number != FORMAT:
            raise FormatError(f"{path} has format {number}, not {FORMAT}: build the model again.")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        if verify and zlib.crc32(memoryview(data)[:-4]) != int.from_bytes(data[-4:]):
            raise ValueError("its checksum does not match")
        return _read(data, _PREFIX.size + header_size)
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise FormatError(f"{path} is cut short or damaged: {error}") from error


def _read(data: mmap.mmap, offset: int) -> Model:
    header = json.loads(data[_PREFIX.size : offset])
    if header["method"] not in METHODS:
        raise ValueError(f"unknown method {header['method']!r}")
    arrays = {name: np.array(values, object) for name, values in header["lists"].items()}
    for name, (dtype, shape) in header["arrays"].items():
        offset += -offset % ALIGN
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return model_class(header["method"])(arrays, header["info"])
