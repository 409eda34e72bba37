"""Move the series between patches/ and an LLVM work tree. See docs/series.md."""

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

from tally import patches, upstream
from tally.common import ROOT, Failure, cache, lock_cache, run, say
from tally.patches import Patch
from tally.worktree import BASE, WorkTree


def state_folder(full: bool, source: Path | None) -> Path:
    """Where one kind of build keeps its work tree and its build trees."""
    name = "full" if full else "quick"
    return cache() / (f"{name}-{upstream.name_of(source)}" if source else name)


def kind_parser() -> argparse.ArgumentParser:
    """The options that choose a kind of build."""
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument
    add("--full", action="store_true", help="the full build, all from source")
    add("--source", type=Path, metavar="DIR", help="use your own llvm-project tree")
    return parser


def _tree(args: argparse.Namespace) -> WorkTree:
    return WorkTree(state_folder(args.full, args.source) / "llvm-project")


def _apply_into(checkout: Path, series: Sequence[Patch]) -> None:
    # Otherwise git would commit to a repository that the folder is inside.
    if not (checkout / ".git").exists():
        raise Failure(f"{checkout} is not the top of a git checkout. Use `patch -p1`.")
    applied = run("git", "log", "--format=%s", "--grep=^Topic: ", cwd=checkout)
    has = applied.decode(errors="replace").splitlines()
    files = [ROOT / "patches" / p.name for p in series if p.subject not in has]
    if not files:
        say(f"{checkout} already has these patches")
    elif subprocess.call(["git", "-C", checkout, "am", "--keep-cr", *files]):
        raise Failure(f"the series does not apply to {checkout}")


def _apply(args: argparse.Namespace) -> None:
    patches.check(ROOT)
    series = patches.select(patches.load(ROOT), args.topics)
    if args.into:
        _apply_into(args.into, series)
    elif args.source:
        _tree(args).apply(series, upstream.snapshot(args.source))
    else:
        ref = upstream.PRISTINE if args.full else upstream.DEBIAN
        _tree(args).apply(series, upstream.release(ref))


def _export(args: argparse.Namespace) -> None:
    tree = _tree(args)
    if not tree.path.exists():
        raise Failure(f"{tree.path} does not exist. Run `ci/series apply`.")
    against = tree.git.ref(BASE) if args.source else upstream.release(upstream.PRISTINE)
    tree.export(ROOT, against)
    say(f"Exported {len(patches.load(ROOT))} patches")


def _check(_: argparse.Namespace) -> None:
    patches.check(ROOT)
    say(f"{len(patches.load(ROOT))} patches are in order")


def _rebase(args: argparse.Namespace) -> None:
    tree, before = _tree(args), patches.load(ROOT)
    if not (args.resume or args.skip):
        patches.check(ROOT)
        old_base = (
            upstream.snapshot(args.old)
            if args.old
            else upstream.release(upstream.PRISTINE)
        )
        tree.start_rebase(before, old_base, upstream.snapshot(args.source))
    tree.finish_rebase(ROOT, args.skip)
    kept = {patch.subject for patch in patches.load(ROOT)}
    for patch in before:
        if patch.subject not in kept:
            say(f"Dropped {patch.name}: nothing of it is left to apply")
    say(f"patches/ now applies to {args.source}")


def _path(args: argparse.Namespace) -> None:
    print(_tree(args).path)


def main() -> None:
    which = kind_parser()
    parser = argparse.ArgumentParser(prog="ci/series", description=__doc__)
    add = parser.add_subparsers(required=True, metavar="COMMAND").add_parser

    apply = add("apply", parents=[which], help="put the patches on the work tree")
    apply.add_argument("topics", nargs="*", help="only these, with what they require")
    apply.add_argument(
        "--into", type=Path, metavar="DIR", help="`git am` in your own checkout"
    )
    apply.set_defaults(action=_apply)

    export = add("export", parents=[which], help="write the work tree to patches/")
    export.set_defaults(action=_export)

    add("check", help="check the rules, without upstream").set_defaults(action=_check)

    rebase = add("rebase", help="move the series onto another upstream tree")
    rebase.add_argument("source", type=Path, metavar="DIR")
    rebase.add_argument(
        "--continue", dest="resume", action="store_true", help="go on after a conflict"
    )
    rebase.add_argument(
        "--skip", action="store_true", help="drop the patch that conflicts, and go on"
    )
    rebase.add_argument(
        "--from",
        dest="old",
        type=Path,
        metavar="DIR",
        help="the tree that the patches apply to now (default: LLVM 22.1.8)",
    )
    rebase.set_defaults(action=_rebase, full=True)

    path = add("path", parents=[which], help="print where the work tree is")
    path.set_defaults(action=_path)

    args = parser.parse_args()
    if args.action not in (_check, _path):
        lock_cache()
    args.action(args)
