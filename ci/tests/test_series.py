"""ci/series, run in a copy of the repository on a tiny upstream."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tally.common import ROOT

LINES = "".join(f"line {n}\n" for n in range(30))
IDENTITY = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")


def git(folder, *args):
    return subprocess.check_output(["git", *IDENTITY, *args], cwd=folder, text=True)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


class SeriesTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.repo, self.upstream = self.top / "repo", self.top / "upstream"
        shutil.copytree(ROOT / "ci", self.repo / "ci")
        write(self.upstream, {"llvm/CMakeLists.txt": "", "llvm/z.cpp": LINES})
        self.series("apply")
        self.tree = Path(self.series("path").strip())
        first = {"llvm/z.cpp": LINES.replace("line 2\n", "two\n"), "llvm/a.h": "a\n"}
        self.commit("PGO: First", "base", first)
        self.commit("PGO: Second", "side", {"llvm/b.h": "no newline"})
        self.commit("PGO: Third", "top\nRequires: base", {"clang/c.h": "c\r\n"})
        self.series("export")

    def series(self, command, *args, fails=False):
        if command not in ("check", "rebase"):
            args = (*args, "--source", self.upstream)
        done = subprocess.run(
            [sys.executable, self.repo / "ci/series", command, *args],
            env=os.environ
            | {
                "TALLY_CACHE": str(self.top / "cache"),
                "GIT_COMMITTER_NAME": "Tester",
                "GIT_COMMITTER_EMAIL": "tester@example.com",
            },
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, int(fails), done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr

    def commit(self, subject, topic, files):
        write(self.tree, files)
        git(self.tree, "add", "-A")
        body = f"Why.\n\nTopic: {topic}\nUpstream-Status: Pending"
        git(self.tree, "commit", "-m", subject, "-m", body)

    def patches(self):
        return {p.name: p.read_bytes() for p in sorted(self.repo.glob("patches/*"))}

    def subjects(self, folder):
        return git(folder, "log", "--reverse", "--format=%s").splitlines()[1:]

    def test_export_writes_numbered_patches_and_added_files(self):
        names = ["0100-pgo-first", "0200-pgo-second", "0300-pgo-third"]
        self.assertEqual(list(self.patches()), [f"{name}.patch" for name in names])
        self.assertEqual((self.repo / "llvm/b.h").read_bytes(), b"no newline")
        self.assertEqual((self.repo / "clang/c.h").read_bytes(), b"c\r\n")
        first = self.patches()["0100-pgo-first.patch"]
        self.assertLess(first.index(b"a/llvm/z.cpp"), first.index(b"a/llvm/a.h"))
        self.series("check")

    def test_export_is_the_same_from_a_new_cache(self):
        before = self.patches()
        shutil.rmtree(self.top / "cache")
        self.series("apply")
        self.series("export")
        self.assertEqual(self.patches(), before)

    def test_numbers_survive_insertion_and_rewording(self):
        third = git(self.tree, "rev-parse", "HEAD").strip()
        git(self.tree, "reset", "--hard", "HEAD~")
        self.commit("PGO: Between", "side", {"llvm/d.h": "d\n"})
        git(self.tree, "cherry-pick", third)
        message = "PGO: Last\n\nTopic: top\nUpstream-Status: Pending"
        git(self.tree, "commit", "--amend", "-m", message)
        self.series("export")
        self.assertEqual(
            list(self.patches())[2:], ["0210-pgo-between.patch", "0300-pgo-last.patch"]
        )

    def test_topics_bring_what_they_require(self):
        self.series("apply", "top")
        self.assertEqual(self.subjects(self.tree), ["PGO: First", "PGO: Third"])
        self.assertIn("would lose", self.series("export", fails=True))
        self.assertIn("no topic 'x'", self.series("apply", "x", fails=True))

    def test_topics_apply_to_a_users_checkout(self):
        git(self.upstream, "init", "-q")
        git(self.upstream, "add", "-A")
        git(self.upstream, "commit", "-m", "Upstream")
        self.series("apply", "side", "--into", self.upstream)
        self.assertEqual(self.subjects(self.upstream), ["PGO: Second"])
        self.series("apply", "base", "--into", self.upstream)
        self.series("apply", "top", "--into", self.upstream)
        self.assertIn("already", self.series("apply", "--into", self.upstream))
        self.assertEqual(len(self.subjects(self.upstream)), 3)

    def test_nothing_is_applied_to_a_repository_around_the_tree(self):
        git(self.top, "init", "-q")
        git(self.top, "commit", "--allow-empty", "-m", "Packaging")
        said = self.series("apply", "side", "--into", self.upstream, fails=True)
        self.assertIn("not the top of a git checkout", said)
        self.assertEqual(self.subjects(self.top), [])

    def test_an_earlier_commit_is_not_exported(self):
        before = self.patches()
        git(self.tree, "checkout", "-q", "HEAD~")
        self.assertIn("not on its branch", self.series("export", fails=True))
        self.assertEqual(self.patches(), before)

    def test_a_damaged_patch_is_named(self):
        file = self.repo / "patches/0100-pgo-first.patch"
        mail = file.read_bytes()
        for old, new, cause in (
            (b" line 3\n", b"", "corrupt patch"),
            (b"Why.", b"Caf\xe9.", "not UTF-8"),
            (b"+two", b"+<<<<<<< HEAD", "markers of a conflict"),
        ):
            file.write_bytes(mail.replace(old, new))
            self.assertRegex(self.series("check", fails=True), f"(?s)0100-.*{cause}")

    def test_an_edit_at_the_top_level_is_drift_until_exported(self):
        untouched = (self.tree / "llvm/z.cpp").stat().st_mtime_ns
        write(self.repo, {"llvm/a.h": "edited\n"})
        self.assertIn("llvm/a.h differs", self.series("check", fails=True))
        self.series("export")
        self.series("check")
        self.assertIn(b"+edited\n", self.patches()["0100-pgo-first.patch"])
        self.assertEqual((self.tree / "llvm/a.h").read_text(), "edited\n")
        self.assertEqual((self.tree / "llvm/z.cpp").stat().st_mtime_ns, untouched)

    def test_edits_in_both_places_are_refused(self):
        write(self.repo, {"clang/c.h": "here\n"})
        write(self.tree, {"clang/c.h": "there\n"})
        git(self.tree, "commit", "--amend", "-a", "--no-edit")
        self.assertIn("both here and", self.series("export", fails=True))
        self.assertEqual((self.repo / "clang/c.h").read_text(), "here\n")

    def test_a_stray_file_is_drift(self):
        write(self.repo, {"llvm/.a.h.swp": "", "llvm/a.h~": ""})
        self.series("check")
        write(self.repo, {"llvm/stray.h": ""})
        self.assertIn("llvm/stray.h is in no patch", self.series("check", fails=True))

    def test_an_added_file_belongs_to_one_patch(self):
        self.commit("PGO: Fix", "base", {"llvm/a.h": "fixed\n"})
        self.assertIn("in 0100-pgo-first.patch", self.series("export", fails=True))

    def test_trailers_are_required(self):
        git(self.tree, "commit", "--amend", "-m", "PGO: Third")
        self.assertIn("no 'Topic:' trailer", self.series("export", fails=True))

    def test_unexported_work_is_never_discarded(self):
        write(self.tree, {"llvm/a.h": "work\n"})
        self.assertIn("not exported", self.series("apply"))
        self.assertIn("not exported", self.series("apply", "side", fails=True))
        git(self.tree, "commit", "-am", "Work")
        self.assertIn("not exported", self.series("apply", "side", fails=True))
        self.assertEqual((self.tree / "llvm/a.h").read_text(), "work\n")

    def test_work_on_the_branch_is_safe_while_another_commit_is_checked_out(self):
        self.commit("PGO: Work", "top", {"llvm/d.h": ""})
        git(self.tree, "checkout", "-q", "--detach", "HEAD~")
        self.assertIn("not exported", self.series("apply", "side", fails=True))

    def test_work_is_carried_over_when_the_patches_change(self):
        self.commit("PGO: Work", "top", {"llvm/d.h": ""})
        patch = self.repo / "patches/0200-pgo-second.patch"
        patch.write_bytes(patch.read_bytes().replace(b"Why.", b"Pulled."))
        advice = self.series("apply", fails=True).splitlines()[-1]
        git(self.tree, *advice.split()[1:], "-q")
        self.series("apply")
        self.series("export")
        self.assertIn(b"Pulled.", patch.read_bytes())
        self.assertIn("0310-pgo-work.patch", self.patches())

    def test_a_message_that_git_am_would_cut_is_refused(self):
        self.commit("PGO: Table\n\nBefore\n---\nAfter", "top", {"llvm/d.h": ""})
        self.assertIn("would end its message", self.series("export", fails=True))

    def test_a_patch_that_does_not_apply_is_named(self):
        write(self.upstream, {"llvm/z.cpp": LINES.replace("line 1\n", "one\n")})
        said = self.series("apply", fails=True)
        self.assertIn("0100-pgo-first.patch does not apply", said)
        self.assertIn("llvm/z.cpp", said)
        self.assertEqual(len(self.subjects(self.tree)), 3)

    def newer(self, files):
        newer = self.top / "newer"
        shutil.copytree(self.upstream, newer)
        write(newer, files)
        return newer

    def test_rebase_drops_merged_patches_that_overlap_and_their_topic(self):
        both = LINES.replace("line 2\nline 3\n", "two\nthree\n")
        self.commit("PGO: Fourth", "base", {"llvm/z.cpp": both})
        self.series("export")
        newer = self.newer({"llvm/z.cpp": both, "llvm/a.h": "a\n"})
        said = self.series("rebase", newer, "--from", self.upstream)
        self.assertIn("Dropped 0100", said)
        self.assertIn("Dropped 0400", said)
        self.assertNotIn(b"Requires", self.patches()["0300-pgo-third.patch"])
        self.series("check")

    def test_rebase_skips_a_patch_and_does_not_start_twice(self):
        newer = self.newer({"llvm/b.h": "upstream's own way\n"})
        start = ("rebase", newer, "--from", self.upstream)
        self.assertIn("--skip", self.series(*start, fails=True))
        self.assertIn("under way", self.series(*start, fails=True))
        said = self.series("rebase", newer, "--continue", fails=True)
        self.assertIn("conflicts in:\nllvm/b.h", said)
        self.assertIn("Dropped 0200", self.series("rebase", newer, "--skip"))
        self.assertFalse((self.repo / "llvm/b.h").exists())

    def test_a_rebase_that_was_given_up_changes_no_patch(self):
        before, newer = self.patches(), self.newer({"llvm/b.h": "other\n"})
        self.series("rebase", newer, "--from", self.upstream, fails=True)
        self.upstream = newer
        git(self.series("path", "--full").strip(), "rebase", "--abort")
        said = self.series("rebase", newer, "--continue", fails=True)
        self.assertIn("given up", said)
        self.assertEqual(self.patches(), before)

    def test_only_a_rebase_that_was_started_is_continued(self):
        before = self.patches()
        said = self.series("rebase", self.upstream, "--continue", fails=True)
        self.assertIn("no rebase", said)
        self.series("apply", "side", "--full")
        said = self.series("rebase", self.upstream, "--continue", fails=True)
        self.assertIn("no rebase", said)
        self.assertEqual(self.patches(), before)

    def test_a_rebase_keeps_neither_markers_nor_outdated_patches(self):
        newer = self.newer({"llvm/b.h": "other\n"})
        self.series("rebase", newer, "--from", self.upstream, fails=True)
        self.upstream = newer
        git(self.series("path", "--full").strip(), "add", "-A")
        self.assertIn("markers", self.series("rebase", newer, "--continue", fails=True))
        file = self.repo / "patches/0300-pgo-third.patch"
        file.write_bytes(file.read_bytes().replace(b"Why.", b"Because."))
        self.assertIn("changed", self.series("rebase", newer, "--skip", fails=True))
        self.assertIn(b"Because.", file.read_bytes())

    def test_a_rebase_onto_the_series_itself_is_refused(self):
        before, patched = self.patches(), self.top / "patched"
        shutil.copytree(self.tree, patched, ignore=shutil.ignore_patterns(".git"))
        said = self.series("rebase", patched, "--from", self.upstream, fails=True)
        self.assertIn("has every patch", said)
        self.assertEqual(self.patches(), before)

    def test_the_table_of_patches_is_kept_current(self):
        self.commit("PGO: a|b", "top", {"llvm/d.h": ""})
        self.series("export")
        table = self.repo / "docs/patches.md"
        self.assertIn("| `top` | base | PGO: Third |", table.read_text())
        self.assertIn(r"| PGO: a\|b |", table.read_text())
        table.write_text("")
        self.assertIn("patches.md is out of date", self.series("check", fails=True))

    def test_rebase_stops_at_a_conflict_resumes_and_drops_merged_patches(self):
        theirs = LINES.replace("line 2\n", "zwei\n")
        newer = self.newer({"llvm/z.cpp": theirs, "llvm/b.h": "no newline"})
        said = self.series("rebase", newer, "--from", self.upstream, fails=True)
        self.assertIn("'PGO: First' conflicts in:\nllvm/z.cpp", said)
        self.upstream = newer
        tree = Path(self.series("path", "--full").strip())
        write(tree, {"llvm/z.cpp": theirs.replace("zwei", "two")})
        git(tree, "add", "llvm/z.cpp")
        self.assertIn("Dropped 0200", self.series("rebase", newer, "--continue"))
        self.assertEqual(
            list(self.patches()), ["0100-pgo-first.patch", "0300-pgo-third.patch"]
        )
        self.assertIn(b"-zwei\n+two\n", self.patches()["0100-pgo-first.patch"])
        self.series("apply")
