"""Build what is missing, then run the linters and tests. See docs/building.md."""

import argparse
import sys
import unittest
from collections.abc import Sequence
from pathlib import Path

from tally import lit, patches
from tally.build import Build, install_packages, make_toolchain
from tally.common import ROOT, Failure, lock_cache, run_main, say
from tally.lint import lint
from tally.patches import Patch
from tally.results import Results
from tally.series import kind_parser
from tally.worktree import WorkTree

SUITES = ("lint", "tooling", "llvm", "unit", "clang", "runtimes")


def _run_tooling_tests(results: Results) -> None:
    suite = unittest.defaultTestLoader.discover(str(ROOT / "ci/tests"))
    outcome = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    failed = {test.id() for test, _ in outcome.failures + outcome.errors}
    results.passed += outcome.testsRun - len(failed) - len(outcome.skipped)
    results.failures += sorted(failed)


def _lit_tests(wanted: str, series: Sequence[Patch], tree: Path) -> list[str]:
    """The tests that a suite, a topic or a path stands for."""
    ours = lit.tests_of(series)
    suites: dict[str, list[str]] = {
        "lint": [],
        "tooling": [],
        "llvm": ["llvm/test"],
        "unit": [*lit.UNIT_FOLDERS, *(t for t in ours if "/unittests/" in t)],
        "runtimes": list(lit.RUNTIME_SUITES),
    }
    if wanted in suites:
        return suites[wanted]
    if wanted == "clang":
        return lit.clang_tests(tree) + [t for t in ours if t.startswith("clang/")]
    if "/" not in wanted:
        return lit.tests_of(patch for patch in series if patch.topic == wanted)
    if not (tree / wanted).exists():
        raise Failure(f"there is no test {wanted} in {tree}")
    return [str(Path(wanted))]


def main() -> int:
    series = patches.load(ROOT)
    names = [*SUITES, *dict.fromkeys(patch.topic for patch in series)]
    parser = argparse.ArgumentParser(
        prog="ci/test", description=__doc__, parents=[kind_parser()]
    )
    parser.add_argument(
        "only",
        nargs="*",
        help=f"run only these: {', '.join(names)}, or a path such as llvm/test/Other",
    )
    args = parser.parse_args()
    for name in args.only:
        if name not in names and "/" not in name:
            parser.error(f"'{name}' is not a path, nor one of {', '.join(names)}")
    wanted = args.only or SUITES

    lock_cache()
    install_packages("quick", "test")
    results = Results()
    build = Build(ROOT / "build/test", args.full, args.source, assertions=True)
    tree = build.state / "llvm-project"
    if not args.only:
        # Switching assertions in the full build would compile everything twice.
        make_toolchain(Build(ROOT / "build", args.full, args.source, args.full))
        exported = not WorkTree(tree).has_unexported_work()
        results.record("the work tree is what patches/ says", exported)
    if set(wanted) != {"tooling"}:
        build.make("runtimes")
    if "lint" in wanted:
        say("Running the linters")
        lint(results, build.state)
    if "tooling" in wanted:
        say("Running the tooling's tests")
        _run_tooling_tests(results)
    if tests := [test for name in wanted for test in _lit_tests(name, series, tree)]:
        lit.run_tests(results, build, tests)
    return results.report()


if __name__ == "__main__":
    run_main(main)
