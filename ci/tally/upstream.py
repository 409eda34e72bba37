"""Upstream LLVM, kept as commits in one git store that every work tree borrows."""

import hashlib
import shutil
from pathlib import Path

from tally import debian
from tally.common import Failure, cache, run, say, staged
from tally.git import Git

DEBIAN_VERSION = "1:22.1.8-1~deb12u1"
CHECKSUMS = {
    "llvm-toolchain-22_22.1.8.orig.tar.xz": (
        "b49b9277aef97616320b2da259e1f8174c65b0ce2fbe2e8629644a97693402fe"
    ),
    "llvm-toolchain-22_22.1.8-1~deb12u1.debian.tar.xz": (
        "02432d7e8b677c4b6cc6b7685c809b09710e0e1370390c9bebf1c601588f2c43"
    ),
}
PRISTINE = "refs/tags/pristine"
DEBIAN = "refs/tags/debian"
ADD = ("-c", "core.compression=0", "add", "--all")


def store() -> Git:
    folder = cache() / "upstream"
    if not folder.exists():
        with staged(folder) as scratch:
            Git(scratch).init()
    return Git(folder)


def name_of(source: Path) -> str:
    """A short, stable name for a user's tree."""
    return hashlib.sha256(bytes(source.resolve())).hexdigest()[:8]


def _importer(folder: Path, index: Path) -> Git:
    return Git(folder).using(
        GIT_DIR=str(store().path / ".git"),
        GIT_WORK_TREE=str(folder),
        GIT_INDEX_FILE=str(index),
    )


def _import_release() -> None:
    description = debian.download(f"llvm-toolchain-22={DEBIAN_VERSION}")
    for name, sha256 in CHECKSUMS.items():
        debian.verify(description.with_name(name), sha256)
    say("Unpacking LLVM 22.1.8")
    scratch = cache() / "unpacking"
    if scratch.exists():
        shutil.rmtree(scratch)
    scratch.mkdir()
    tree = scratch / "tree"
    run("dpkg-source", "--no-copy", "--skip-patches", "-x", description, tree)
    git = _importer(tree, scratch / "index")
    add = (*ADD, "--force", "--", ":!debian", ":!.pc")
    git(*add)
    pristine = git("commit-tree", "-m", "LLVM 22.1.8", git("write-tree"))
    run("dpkg-source", "--before-build", tree)
    git(*add)
    patched = git("commit-tree", "-m", "Debian", "-p", pristine, git("write-tree"))
    git("update-ref", PRISTINE, pristine)
    git("update-ref", DEBIAN, patched)
    shutil.rmtree(scratch)


def release(ref: str) -> str:
    """The commit of PRISTINE or DEBIAN, fetched and verified on first use."""
    if not store().ref(DEBIAN):
        _import_release()
    return store().ref(ref)


def snapshot(source: Path) -> str:
    """A commit of a user's tree as it is now. The tree is only read."""
    source = source.resolve()
    if not (source / "llvm/CMakeLists.txt").is_file():
        raise Failure(f"{source} is not an llvm-project tree: no llvm/CMakeLists.txt")
    git = _importer(source, store().path / f".git/index-{name_of(source)}")
    git(*ADD)
    if (source / ".git").exists():
        # Upstream tracks some files that its own .gitignore matches.
        tracked = Git(source).raw(
            "-c", "safe.directory=*", "ls-files", "-z", "-ci", "--exclude-standard"
        )
        git("update-index", "--add", "--remove", "-z", "--stdin", stdin=tracked)
    return git("commit-tree", "-m", "Upstream", git("write-tree"))
