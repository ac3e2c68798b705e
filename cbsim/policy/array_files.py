"""NumPy `.npz` files of named arrays with a JSON header, which hold weights and training checkpoints.

They are never unpickled, so a file from anywhere is safe to open.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.plumbing.files import check_format, read_bytes

LARGEST_WEIGHTS_FILE = 8 << 20
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    KeyError,
    TypeError,
    EOFError,
    OSError,
    RuntimeError,
    MemoryError,
)


def packed_arrays(header: Mapping[str, object], arrays: Mapping[str, Any]) -> bytes:
    """Return the bytes of a file with this header and these arrays."""
    data = io.BytesIO()
    np.savez_compressed(data, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return data.getvalue()


def load_arrays(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return a file's header and arrays, if it is of this `kind` and its format is at most `newest`."""
    data = read_bytes(path, LARGEST_WEIGHTS_FILE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WEIGHTS_FILE:
                raise ValueError("too large")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("header").tobytes())
        if header["kind"] != kind:
            raise ValueError("another kind")
    except _UNREADABLE:
        raise InputError(f"{path} is not a cbsim {kind} file, or is damaged.") from None
    check_format(path, header.get("format"), newest)
    return header, arrays
