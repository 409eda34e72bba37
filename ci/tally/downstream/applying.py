"""The patches go onto upstream with `git am` and `patch`, without our scripts."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from tally import patches, upstream
from tally.build import Build
from tally.common import ROOT, Failure, run
from tally.git import Git
from tally.patches import AddedFile, Patch
from tally.results import Results


def _unpack(series: Sequence[Patch], base: str, folder: Path) -> Git:
    """Of upstream's files, only those that the patches edit can matter."""
    edited = {path for p in series for path, added in p.files.items() if not added}
    tar = upstream.store().raw("archive", base, "llvm/CMakeLists.txt", *edited)
    folder.mkdir()
    run("tar", "-x", cwd=folder, stdin=tar)
    git = Git(folder)
    git("init")
    git("add", "--all")
    git("commit", "-m", "Upstream")
    return git


def _apply_both_ways(series: Sequence[Patch], base: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        mailed, patched = Path(name, "am"), Path(name, "patch")
        # Unlike our other commands, `git am` insists on an address.
        git = _unpack(series, base, mailed).using(GIT_COMMITTER_EMAIL="tally")
        git("am", *(ROOT / "patches" / patch.name for patch in series))
        _unpack(series, base, patched)
        mails = b"".join(patch.mail for patch in series)
        run("patch", "-p1", "--fuzz=0", cwd=patched, stdin=mails)

        added = patches.added_files(series)
        for path in {path for patch in series for path in patch.files}:
            found = {AddedFile.read(folder / path) for folder in (mailed, patched)}
            if len(found) > 1 or (path in added and found != {added[path]}):
                raise Failure(f"`git am` or `patch` does not reproduce {path}")


def check(results: Results, _: Build) -> None:
    series = patches.load(ROOT)
    pristine, debian = map(upstream.release, (upstream.PRISTINE, upstream.DEBIAN))
    with results.checking("the series applies to pristine source"):
        _apply_both_ways(series, pristine)
    with results.checking("the series applies to Debian's source"):
        _apply_both_ways(series, debian)
    for topic in patches.topics(series):
        with results.checking(f"{topic} applies alone"):
            _apply_both_ways(patches.select(series, [topic]), pristine)
