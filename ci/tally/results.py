"""The count of a test run."""

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from tally.common import CORES, HUGE_PAGES, ROOT, Command, Failure, run, say


@dataclass
class Results:
    passed: int = 0
    failures: list[str] = field(default_factory=list)

    def record(self, name: str, passed: bool) -> None:
        if passed:
            self.passed += 1
        else:
            self.failures.append(name)

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """Count a block as one test, which fails by raising Failure."""
        try:
            yield
        except Failure as error:
            say(f"{name}: {error}")
            self.record(name, passed=False)
        else:
            self.record(name, passed=True)

    def run_all(self, commands: Mapping[str, Command]) -> None:
        """Count each command as one test, and run them on every core."""
        env = HUGE_PAGES | os.environ
        with ThreadPoolExecutor(CORES) as pool:
            runs = {
                n: pool.submit(run, *c, cwd=ROOT, env=env) for n, c in commands.items()
            }
            for name, running in runs.items():
                with self.checking(name):
                    running.result()

    def report(self) -> int:
        """Print the closing lines, and return the exit status."""
        for name in self.failures:
            print(f"FAILED: {name}")
        print(f"{self.passed} passed, {len(self.failures)} failed")
        return 0 if self.passed and not self.failures else 1
