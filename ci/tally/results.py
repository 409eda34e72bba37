"""The count of a test run."""

from dataclasses import dataclass, field


@dataclass
class Results:
    passed: int = 0
    failures: list[str] = field(default_factory=list)

    def record(self, name: str, passed: bool) -> None:
        if passed:
            self.passed += 1
        else:
            self.failures.append(name)

    def report(self) -> int:
        """Print the closing lines, and return the exit status."""
        for name in self.failures:
            print(f"FAILED: {name}")
        print(f"{self.passed} passed, {len(self.failures)} failed")
        return 0 if self.passed and not self.failures else 1
