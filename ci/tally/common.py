"""Locations, subprocesses and error reporting shared by every command."""

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
# How many bytes of a failed command's output are shown, from its end.
SHOWN = 1 << 14
# With its heap on huge pages, clang takes about a sixth less time in a virtual machine.
HUGE_PAGES = {
    "GLIBC_TUNABLES": f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={64 << 20}"
}

Command = Sequence[str | Path]


class Failure(Exception):
    """An error whose message tells the user all that they need."""


def cache() -> Path:
    """The folder for everything heavy. Checkouts share it."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tally"
    return Path(os.environ.get("TALLY_CACHE") or default).resolve()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
) -> bytes:
    """Return a command's output, or fail with what it printed."""
    done = subprocess.run(
        command, cwd=cwd, env=env, input=stdin, capture_output=True, check=False
    )
    if done.returncode:
        said = (done.stdout[-SHOWN:] + done.stderr).decode(errors="replace").strip()
        raise Failure(f"`{shlex.join(map(str, command))}` failed:\n{said}")
    return done.stdout


def run_all(commands: Iterable[Command], cwd: Path) -> None:
    """Run commands on every core."""
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda command: run(*command, cwd=cwd), commands))


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `folder` once it is complete."""
    scratch = folder.with_name(folder.name + ".partial")
    if scratch.exists():
        shutil.rmtree(scratch)
    scratch.mkdir(parents=True)
    yield scratch
    scratch.rename(folder)


def lock_cache() -> None:
    """Keep other commands out of the cache until this one ends."""
    lock = cache() / "lock"
    if os.environ.get("TALLY_LOCK_HELD") == str(lock):
        return
    lock.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(lock, os.O_CREAT | os.O_WRONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say(f"Waiting for another command that is using {cache()}")
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    os.environ["TALLY_LOCK_HELD"] = str(lock)


def run_main(main: Callable[[], int | None]) -> None:
    """Run a command, showing expected errors without a traceback."""
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
