"""Write copies of a file, each cut short or with one byte changed."""

import sys
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
folder = Path(sys.argv[2])
folder.mkdir()
# The magic number stays, or the file would be of another kind.
for offset in range(8, len(data)):
    if offset % 8 == 0:
        (folder / f"cut-{offset}").write_bytes(data[:offset])
    changed = bytearray(data)
    changed[offset] ^= 0xFF
    (folder / f"byte-{offset}").write_bytes(changed)
