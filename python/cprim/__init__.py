"""GPU search, sort and scan for NumPy, PyTorch, CuPy, Arrow and Dask arrays.

Results are arrays of the data's kind, on its device, and work goes on the current stream.
docs/python.md is the manual.
"""

from . import _core
from ._devices import Device, Report, check, devices
from ._histogram import UniqueCounts, bincount, unique_counts
from ._keys import KeyMatches, Keys
from ._motif import Motif, MotifMatches
from ._motifs import Motifs, MotifSetMatches
from ._pattern_set import RowMatches
from ._rows import Rows
from ._scan import cumsum, reduce_rows
from ._search import count, find, find_all, find_rows, rfind
from ._sort import TopK, argsort, sort, top_k
from ._sorted import searchsorted
from ._suffix import Suffixes, longest_suffix

__all__ = [
    "Device",
    "KeyMatches",
    "Keys",
    "Motif",
    "MotifMatches",
    "MotifSetMatches",
    "Motifs",
    "Report",
    "RowMatches",
    "Rows",
    "Suffixes",
    "TopK",
    "UniqueCounts",
    "argsort",
    "bincount",
    "check",
    "count",
    "cumsum",
    "devices",
    "find",
    "find_all",
    "find_rows",
    "longest_suffix",
    "platform",
    "reduce_rows",
    "rfind",
    "searchsorted",
    "sort",
    "top_k",
    "unique_counts",
]

__version__: str = _core.VERSION

platform: str = _core.PLATFORM
"""What this build runs on: "nvidia", "amd", or "host" for the CPU."""
