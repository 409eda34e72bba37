"""A work tree: upstream with the series on top, one commit a patch.

Commits are made in a scratch index with fixed dates, so the same patches always
give the same commit. The tree then moves there with `git checkout`, which
rewrites only the files that differ.
"""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tally import patches, upstream
from tally.common import Failure, say, staged
from tally.git import DATE, Git
from tally.patches import AddedFile, Patch

# The commit under the series.
BASE = "refs/tally/base"
# The last commit that matched patches/. Anything after it is unexported work.
SYNCED = "refs/tally/synced"
# The commit that the tree was last asked to move to.
WANTED = "refs/tally/wanted"
# The commit that was made last.
SCRATCH = "refs/tally/scratch"
FORMAT = [
    "format-patch",
    "-1",
    "--stdout",
    "--zero-commit",
    "--no-signature",
    "--no-stat",
    "--full-index",
    "--no-renames",
]


class WorkTree:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.git = Git(path)
        # While a rebase is under way, the hash of the patches that it began with.
        self._rebased = path / ".git/tally-rebased"

    def create(self, base: str) -> None:
        if self.path.exists():
            return
        say(f"Checking out {self.path}")
        with staged(self.path) as scratch:
            git = Git(scratch)
            git.init()
            objects = upstream.store().path / ".git/objects"
            (scratch / ".git/objects/info/alternates").write_text(f"{objects}\n")
            git("-c", "checkout.workers=0", "checkout", "-q", "-B", "tally", base)
            git("update-ref", BASE, base)
            git("update-ref", SYNCED, base)

    @contextmanager
    def _scratch_index(self, commit: str, *paths: str) -> Iterator[tuple[Git, Path]]:
        """An index of a commit's files, or of just `paths`, which is far quicker."""
        with tempfile.TemporaryDirectory(dir=self.path / ".git") as name:
            git = self.git.using(GIT_INDEX_FILE=f"{name}/index")
            listing = git.raw("ls-tree", "-r", commit, "--", *paths)
            git("update-index", "--index-info", stdin=listing)
            yield git, Path(name)

    def _commit(self, patch: Patch, parent: str, edits: Mapping[str, AddedFile]) -> str:
        """Commit a patch on `parent`, taking the files that it adds from `edits`."""
        with self._scratch_index(parent, *patch.files) as (git, scratch):
            message, diff = scratch / "message", scratch / "diff"
            info = git("mailinfo", message, diff, stdin=patch.mail)
            fields = dict(re.findall(r"(?m)^(\w+): (.*)", info))
            try:
                git("apply", "--cached", "--whitespace=nowarn", diff)
            except Failure as error:
                cause = str(error).partition("\n")[2]
                raise Failure(
                    f"patches/{patch.name} does not apply:\n{cause}\n"
                    "The tree must be LLVM 22.1.8 without the series. To move the "
                    "series to another tree, run `ci/series rebase DIR`."
                ) from None
            for path in patch.files.keys() & edits.keys():
                blob = git("hash-object", "-w", "--stdin", stdin=edits[path].content)
                mode = "100755" if edits[path].executable else "100644"
                git("update-index", "--cacheinfo", f"{mode},{blob},{path}")
            text = f"{fields['Subject']}\n\n".encode() + message.read_bytes().strip()
            commands = [
                f"commit {SCRATCH}",
                f"author {fields['Author']} <{fields['Email']}> {DATE}",
                f"committer Tally <> {DATE}",
                f"data {len(text) + 1}\n{text.decode()}",
                f"from {parent}",
                *(f"D {path}" for path in patch.files),
                re.sub(r"(?m)^(.*) 0\t", r"M \1 ", git("ls-files", "--stage")),
            ]
            options = ("--quiet", "--force", "--date-format=rfc2822")
            git("fast-import", *options, stdin="\n".join([*commands, ""]).encode())
            return git.ref(SCRATCH)

    def replay(
        self,
        series: Sequence[Patch],
        base: str,
        edits: Mapping[str, AddedFile] | None = None,
    ) -> str:
        """The commit that the patches give on `base`. No file is touched."""
        tip = base
        for patch in series:
            if edits and edits.keys() & patch.files.keys():
                tip = self._commit(patch, tip, edits)
                continue
            key = hashlib.sha256(tip.encode() + patch.mail).hexdigest()
            known = f"refs/tally/applied/{key}"
            if not self.git.ref(known):
                self.git("update-ref", known, self._commit(patch, tip, {}))
            tip = self.git.ref(known)
        return tip

    def mails(self, base: str, tip: str) -> list[Patch]:
        """The commits as patches, with edits first and added files last."""
        series = []
        order = self.path / ".git/tally-order"
        for commit in self.git("rev-list", "--reverse", f"{base}..{tip}").split():
            listing = ("diff-tree", "-r", "--no-commit-id", "--name-only")
            order.write_text(self.git(*listing, "--diff-filter=a", commit) + "\n")
            mail = self.git.raw(*FORMAT, f"-O{order}", commit)
            if mail:
                series.append(Patch(commit[:12], mail))
        return series

    def uncommitted(self) -> str:
        return self.git("status", "--porcelain")

    def has_unexported_work(self) -> bool:
        tips = set(self.git("rev-parse", "HEAD", "tally", SYNCED).split())
        return len(tips) > 1 or self.rebasing() or bool(self.uncommitted())

    def _includes(self, commit: str, ancestor: str) -> bool:
        return not self.git("rev-list", "-1", f"{commit}..{ancestor}")

    def rebasing(self) -> bool:
        return (self.path / ".git/rebase-merge").exists()

    def _move(self, base: str, tip: str) -> None:
        self.git("checkout", "-q", "-B", "tally", tip)
        self.git("update-ref", BASE, base)
        self.git("update-ref", SYNCED, tip)
        self._rebased.unlink(missing_ok=True)

    def _require_exported(self) -> None:
        if self.has_unexported_work():
            raise Failure(
                f"{self.path} has work that was not exported, and it has to move.\n"
                "Run `ci/series export`. If patches/ has changed since the work began, "
                "carry the work over instead, and then run this again:\n"
                f"  git -C {self.path} rebase --autostash "
                f"--onto {WANTED} {SYNCED} tally"
            )

    def apply(self, series: Sequence[Patch], base: str) -> None:
        """Bring the tree to `base` plus the series, unless that would lose work."""
        self.create(base)
        tip = self.replay(series, base)
        if tip == self.git.ref(SYNCED):
            if self.has_unexported_work():
                say(f"note: {self.path} has work that was not exported")
            return
        self.git("update-ref", WANTED, tip)
        if self._includes("tally", tip) and not self._includes(SYNCED, tip):
            # The work has been carried over to the new patches.
            self.git("update-ref", BASE, base)
            self.git("update-ref", SYNCED, tip)
            return
        self._require_exported()
        self._move(base, tip)

    def export(self, root: Path, against: str) -> None:
        """Write the tree's commits to `root`, as patches for the commit `against`."""
        base, old = self.git.ref(BASE), patches.load(root)
        if self.rebasing():
            raise Failure(f"{self.path} is in the middle of a rebase")
        if self.git("branch", "--show-current") != "tally":
            raise Failure(f"{self.path} is not on its branch. Check out `tally` there.")
        if changes := self.uncommitted():
            raise Failure(f"{self.path} has uncommitted changes:\n{changes}")
        if self.replay(old, base) != self.git.ref(SYNCED):
            raise Failure(
                f"{self.path} was not made from all of the present patches/, so an "
                "export would lose some of them. Run `ci/series apply`."
            )
        self._write(root, base, against)

    def _write(self, root: Path, base: str, against: str) -> None:
        old = patches.load(root)
        commits = patches.named(self.mails(base, "HEAD"), old)
        if found := patches.problems(commits):
            raise Failure("\n".join(found))
        tip = self.replay(commits, against, _top_level_edits(root, old, commits))
        new = patches.named(self.mails(against, tip), old)
        synced = self.replay(new, base)
        patches.save(root, new, old)
        self._move(base, synced)

    def start_rebase(self, series: Sequence[Patch], old_base: str, base: str) -> None:
        self.create(base)
        if self.rebasing():
            raise Failure(
                "a rebase is under way. Go on with --continue or --skip, or give it "
                f"up with `git -C {self.path} rebase --abort`."
            )
        self._require_exported()
        tip = self.replay(series, old_base)
        picks = [f"pick {commit}\n" for commit in self._missing(old_base, tip, base)]
        if not picks:
            raise Failure("that tree has every patch. Name one without the series.")
        self._move(base, tip)
        self._rebased.write_text(_hash(series))
        (self.path / ".git/tally-todo").write_text("".join(picks))
        self._rebase("--interactive", "--empty=drop", "--onto", base, old_base)

    def _missing(self, old_base: str, tip: str, base: str) -> list[str]:
        """The commits that `base` does not have.

        They are taken back out of it from the last to the first, as a commit that
        it has would conflict with a later one that it has too.
        """
        missing = []
        with self._scratch_index(base) as (git, _):
            for commit in git("rev-list", f"{old_base}..{tip}").split():
                try:
                    diff = git.raw("diff-tree", "--patch", commit)
                    git("apply", "--cached", "--reverse", stdin=diff)
                except Failure:
                    missing.append(commit)
        return missing[::-1]

    def finish_rebase(self, root: Path, skip: bool) -> None:
        if not self._rebased.exists():
            raise Failure("no rebase onto that tree is under way")
        if self._rebased.read_text() != _hash(patches.load(root)):
            raise Failure(
                "patches/ has changed since the rebase began. Undo that, or run "
                f"`git -C {self.path} rebase --abort` and start again."
            )
        if self.rebasing():
            staged_diff = self.git.raw("diff", "--cached")
            if not skip and patches.CONFLICT_MARKER.search(staged_diff):
                raise Failure(f"the markers of a conflict are still in {self.path}")
            self._rebase("--skip" if skip else "--continue")
        base = self.git.ref(BASE)
        if not self._includes("HEAD", base):
            raise Failure("the rebase was given up. Start it again without --continue.")
        series = patches.without_lost_topics(self.mails(base, "HEAD"))
        self.git("checkout", "-q", "-B", "tally", self.replay(series, base))
        self._write(root, base, base)

    def _rebase(self, *args: str) -> None:
        try:
            self.git.using(GIT_SEQUENCE_EDITOR="cp .git/tally-todo")("rebase", *args)
        except Failure:
            conflicts = self.git("diff", "--name-only", "--diff-filter=U")
            if not conflicts:
                raise
            subject = self.git("log", "-1", "--format=%s", "REBASE_HEAD")
            raise Failure(
                f"'{subject}' conflicts in:\n{conflicts}\n"
                f"Resolve that in {self.path}, `git add` the files, "
                "and run this command again with --continue.\n"
                "If upstream has made the patch needless, run it with --skip."
            ) from None


def _hash(series: Sequence[Patch]) -> str:
    return hashlib.sha256(b"".join(patch.mail for patch in series)).hexdigest()


def _top_level_edits(
    root: Path, old: Sequence[Patch], new: Sequence[Patch]
) -> dict[str, AddedFile]:
    """The added files that were edited in `root`, not in the work tree."""
    exported, committed = patches.added_files(old), patches.added_files(new)
    edits = {}
    for path in exported.keys() | committed.keys():
        here = AddedFile.read(root / path)
        if here and here not in (exported.get(path), committed.get(path)):
            if committed.get(path) != exported.get(path):
                raise Failure(
                    f"{path} was changed both here and in the work tree. "
                    "Make the two equal, or undo one change."
                )
            edits[path] = here
    return edits
