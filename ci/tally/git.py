"""Git, run so that its results depend on neither the user nor the time."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from tally.common import run

DATE = "Thu, 1 Jan 2026 00:00:00 +0000"
FIXED_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Tally",
    "GIT_AUTHOR_EMAIL": "",
    "GIT_AUTHOR_DATE": DATE,
    "GIT_COMMITTER_NAME": "Tally",
    "GIT_COMMITTER_EMAIL": "",
    "GIT_COMMITTER_DATE": DATE,
    "GIT_EDITOR": "true",
    "LC_ALL": "C",
}


@dataclass(frozen=True)
class Git:
    """Runs git in one folder."""

    path: Path
    variables: dict[str, str] = field(default_factory=dict)

    def using(self, **variables: str) -> "Git":
        return replace(self, variables=self.variables | variables)

    def raw(self, *args: str | Path, stdin: bytes = b"") -> bytes:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        env = inherited | FIXED_ENVIRONMENT | self.variables
        return run("git", *args, cwd=self.path, env=env, stdin=stdin)

    def __call__(self, *args: str | Path, stdin: bytes = b"") -> str:
        return self.raw(*args, stdin=stdin).decode().strip()

    def ref(self, name: str) -> str:
        """The commit that a full ref name points to, or "" if it is not set."""
        return self("for-each-ref", "--format=%(objectname)", name)

    def init(self) -> None:
        """Create a repository that stores files byte for byte."""
        self("init", "--quiet", "--initial-branch=tally")
        self("config", "gc.auto", "0")
        (self.path / ".git/info").mkdir(exist_ok=True)
        (self.path / ".git/info/attributes").write_text("* -text -filter -ident\n")
        (self.path / ".git/info/exclude").write_text("__pycache__/\n")
