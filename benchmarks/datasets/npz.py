"""`NpzWriter`: an .npz file that is given piece by piece, and is never whole in memory."""

import contextlib
import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from pastryzoo.envs.util.files import replacing

_FASTEST = 1
"""Of zlib's levels. Observations are mostly zeros, so it is enough."""


class NpzWriter:
    """A zip file takes one array at a time, with its length first, so rows wait in other files."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = 0
        self._files = contextlib.ExitStack()
        self._waiting: dict[str, tuple[IO[bytes], gzip.GzipFile]] = {}
        self._first_rows: dict[str, NDArray[Any]] = {}

    def add(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Append as many rows, one or more, to each array."""
        for name, array in arrays.items():
            if name not in self._waiting:
                self._waiting[name], self._first_rows[name] = self._temporary(), array[:1].copy()
            self._waiting[name][1].write(np.ascontiguousarray(array).data.cast("B"))
        self.rows += len(array)

    def save(self, **texts: str) -> None:
        """Write the file, with each text as an array of no dimensions."""
        with (
            replacing(self.path) as file,
            zipfile.ZipFile(file.buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=_FASTEST) as npz,
        ):
            for name, text in texts.items():
                with npz.open(f"{name}.npy", "w") as member:
                    npy.write_array(member, np.array(text), allow_pickle=False)
            for name, (stored, packer) in self._waiting.items():
                packer.close()
                stored.seek(0)
                header = npy.header_data_from_array_1_0(self._first_rows[name])
                header["shape"] = (self.rows, *header["shape"][1:])
                with (
                    npz.open(f"{name}.npy", "w", force_zip64=True) as member,
                    gzip.GzipFile(fileobj=stored, mode="rb") as rows,
                ):
                    npy.write_array_header_1_0(member, header)
                    shutil.copyfileobj(rows, member)

    def close(self) -> None:
        # A full disk fails again here, and would hide the first error.
        with contextlib.suppress(OSError):
            self._files.close()

    def _temporary(self) -> tuple[IO[bytes], gzip.GzipFile]:
        # On the output's disk, since the system's temporary folder may be held in memory.
        folder = next(each for each in self.path.resolve().parents if each.exists())
        stored = self._files.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
        return stored, self._files.enter_context(gzip.GzipFile("", "wb", _FASTEST, stored))
