"""The series as files: patches/ and the top-level copies of the files it adds."""

import email.parser
import email.policy
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tally.common import Failure
from tally.git import Git

FOLDERS = ("llvm", "clang", "compiler-rt", "lld")
TABLE = "docs/patches.md"
NUMBER_STEP = 10
TOPIC_STEP = 100
CONFLICT_MARKER = re.compile(rb"(?m)^\+(<{7}|>{7}) ")


@dataclass(frozen=True)
class AddedFile:
    content: bytes
    executable: bool = False

    @staticmethod
    def read(file: Path) -> "AddedFile | None":
        if not file.is_file():
            return None
        return AddedFile(file.read_bytes(), bool(file.stat().st_mode & 0o100))

    def write(self, file: Path) -> None:
        if self != AddedFile.read(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(self.content)
            file.chmod(0o755 if self.executable else 0o644)


def _added_file(diff: bytes) -> AddedFile | None:
    """The file that one file's diff creates, if it creates one."""
    header, _, hunk = diff.partition(b"\n@@")
    if b"\nnew file mode " not in header:
        return None
    content = b"".join(re.findall(rb"(?m)^\+(.*\n)", hunk))
    if b"\n\\ No newline" in hunk:
        content = content[:-1]
    return AddedFile(content, b"mode 100755" in header)


@dataclass(frozen=True)
class Patch:
    """One mail, as `git format-patch` writes it."""

    name: str
    mail: bytes

    @cached_property
    def _parts(self) -> list[bytes]:
        return re.split(rb"(?m)^diff --git ", self.mail)

    @cached_property
    def subject(self) -> str:
        parser = email.parser.BytesHeaderParser(policy=email.policy.default)
        header = parser.parsebytes(self._parts[0])["Subject"]
        return str(header or "").removeprefix("[PATCH] ")

    @property
    def message(self) -> str:
        return self._parts[0].decode(errors="replace")

    def trailer(self, key: str) -> str:
        found: list[str] = re.findall(rf"(?m)^{key}:(.*)", self.message)
        return found[-1].strip() if found else ""

    @property
    def topic(self) -> str:
        return self.trailer("Topic")

    @property
    def requires(self) -> list[str]:
        return self.trailer("Requires").replace(",", " ").split()

    @property
    def number(self) -> int:
        return int(self.name[:4])

    @cached_property
    def files(self) -> dict[str, AddedFile | None]:
        """Each file in order, with its content if the patch adds it."""
        files = {}
        for diff in self._parts[1:]:
            names = re.match(rb"a/(.*) b/\1\n", diff)
            if not names or b"\nGIT binary patch\n" in diff:
                raise Failure(
                    f"{self.name}: only text files with plain names can be patched: "
                    + diff.partition(b"\n")[0].decode(errors="replace")
                )
            files[names[1].decode()] = _added_file(diff)
        return files


def load(root: Path) -> list[Patch]:
    files = sorted((root / "patches").glob("*.patch"))
    return [Patch(file.name, file.read_bytes()) for file in files]


def added_files(series: Iterable[Patch]) -> dict[str, AddedFile]:
    return {
        path: added for patch in series for path, added in patch.files.items() if added
    }


def topics(series: Iterable[Patch]) -> list[str]:
    return list(dict.fromkeys(patch.topic for patch in series))


def select(series: Sequence[Patch], names: Sequence[str]) -> list[Patch]:
    """The patches of the topics and of all that they require; all if none is named."""
    known = topics(series)
    for topic in names:
        if topic not in known:
            raise Failure(f"there is no topic '{topic}'. Topics: {', '.join(known)}")
    wanted = set(names or known)
    while missing := {
        topic for p in series if p.topic in wanted for topic in p.requires
    }.difference(wanted):
        wanted |= missing
    return [patch for patch in series if patch.topic in wanted]


def without_lost_topics(series: Sequence[Patch]) -> list[Patch]:
    """Stop requiring the topics that have no earlier patch left."""
    result: list[Patch] = []
    for patch in series:
        kept = [t for t in patch.requires if any(p.topic == t for p in result)]
        if kept != patch.requires:
            trailer = f"Requires: {' '.join(kept)}\n" if kept else ""
            message = re.sub(r"(?m)^Requires:.*\n", trailer, patch.message)
            mail = patch.mail.replace(patch.message.encode(), message.encode(), 1)
            patch = Patch(patch.name, mail)
        result.append(patch)
    return result


def _as_markdown(text: str) -> str:
    return re.sub(r"[|*_<`\[\\]", r"\\\g<0>", text)


def table(series: Sequence[Patch]) -> AddedFile:
    """The page of the manual that lists the patches."""
    lines = [
        "# The patches",
        "",
        "`ci/series export` writes this page. Each patch's message gives its reason.",
        "",
        "| Patch | Topic | Requires | Subject |",
        "|---|---|---|---|",
        *(
            f"| [{patch.name[:4]}](../patches/{patch.name}) | `{patch.topic}` "
            f"| {', '.join(patch.requires)} | {_as_markdown(patch.subject)} |"
            for patch in series
        ),
    ]
    return AddedFile("".join(f"{line}\n" for line in lines).encode())


def problems(series: Sequence[Patch]) -> list[str]:
    """Where the patches break the rules of the series."""
    found = []
    owners: dict[str, str] = {}
    for index, patch in enumerate(series):
        earlier = series[:index]
        wrong = []
        if not re.fullmatch(r"\d{4}-[\w-]+\.patch", patch.name):
            wrong.append("its name is not of the form 0110-subject.patch")
        elif any(other.name[:4] == patch.name[:4] for other in earlier):
            wrong.append("its number is taken")
        if not re.match(r"[\w-]+: \S", patch.subject):
            wrong.append("its subject is not of the form 'Area: Summary'")
        for key in ("Topic", "Upstream-Status"):
            if not patch.trailer(key):
                wrong.append(f"it has no '{key}:' trailer")
        if re.search(r"(?m)^(---|diff -|Index: )", patch.message):
            wrong.append("`git am` would end its message at a line such as ---")
        if not patch.mail.startswith(patch.message.encode()):
            wrong.append("its message is not UTF-8")
        if CONFLICT_MARKER.search(patch.mail):
            wrong.append("it adds the markers of a conflict")
        for topic in patch.requires:
            if all(other.topic != topic for other in earlier):
                wrong.append(f"it requires '{topic}', which no earlier patch has")
        adds = [added is not None for added in patch.files.values()]
        if adds != sorted(adds):
            wrong.append("its added files do not come last")
        for path, added in patch.files.items():
            if path in owners:
                wrong.append(f"it changes {path}: make that change in {owners[path]}")
            elif added:
                owners[path] = patch.name
                if path.split("/")[0] not in FOLDERS:
                    wrong.append(f"it adds {path}, outside {', '.join(FOLDERS)}")
        found += [f"patches/{patch.name}: {problem}" for problem in wrong]
    return found


def drift(root: Path, series: Sequence[Patch]) -> list[str]:
    """Where the top-level folders differ from the files that the patches add."""
    added = added_files(series)
    found = [
        f"{path} differs from its copy in the patches. Run `ci/series export`."
        for path, file in added.items()
        if AddedFile.read(root / path) != file
    ]
    if series and AddedFile.read(root / TABLE) != table(series):
        found.append(f"{TABLE} is out of date. Run `ci/series export`.")
    for folder in FOLDERS:
        for file in sorted((root / folder).rglob("*")):
            path = file.relative_to(root)
            scratch = re.search(r"(/[.#]|/__pycache__/|~$)", str(path))
            if file.is_file() and str(path) not in added and not scratch:
                found.append(f"{path} is in no patch. Commit it in the work tree.")
    return found


def check(root: Path) -> None:
    series = load(root)
    for patch in series:
        # Reads the hunks, and fails on one that is not as long as it says.
        Git(root)("apply", "--numstat", f"patches/{patch.name}")
    if found := problems(series) + drift(root, series):
        raise Failure("\n".join(found))


def _kept_numbers(new: Sequence[Patch], old: Sequence[Patch]) -> list[int | None]:
    """The number that each new patch had before, if it can keep it."""
    subjects = {patch.subject for patch in new}
    numbers: list[int | None] = []
    for patch in new:
        same = [p for p in old if p.subject == patch.subject]
        reworded = [
            p
            for p in old
            if p.subject not in subjects and p.files.keys() == patch.files.keys()
        ]
        floor = max(filter(None, numbers), default=0)
        fitting = (p.number for p in same or reworded if p.number > floor)
        numbers.append(next(fitting, None))
    return numbers


def named(new: Sequence[Patch], old: Sequence[Patch]) -> list[Patch]:
    """Name patches. Old ones keep their numbers, and new ones go in the gaps."""
    kept = _kept_numbers(new, old)
    result: list[Patch] = []
    for index, (patch, number) in enumerate(zip(new, kept, strict=True)):
        if number is None:
            low = result[-1].number if result else 0
            high = next(filter(None, kept[index:]), 10000)
            same_topic = result and result[-1].topic == patch.topic
            step = NUMBER_STEP if same_topic else TOPIC_STEP
            number = min((low // step + 1) * step, (low + high) // 2)
            if number == low:
                raise Failure(f"no number is free for '{patch.subject}' after {low:04}")
        slug = "-".join(re.findall(r"[a-z0-9]+", patch.subject.lower())[:9])
        result.append(Patch(f"{number:04}-{slug}.patch", patch.mail))
    return result


def save(root: Path, new: Sequence[Patch], old: Sequence[Patch]) -> None:
    """Replace one series with another, in patches/ and the top-level folders."""

    def contents(series: Sequence[Patch]) -> dict[str, AddedFile]:
        mails = {f"patches/{patch.name}": AddedFile(patch.mail) for patch in series}
        return mails | added_files(series) | {TABLE: table(series)}

    wanted = contents(new)
    for path, file in wanted.items():
        file.write(root / path)
    for path in contents(old).keys() - wanted.keys():
        (root / path).unlink(missing_ok=True)
