"""Seeded edits to the lines of a C or C++ program that its training has run.

No edit changes what the program prints, or the number of any line.
"""

import math
import random
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

# Each compile gets this first. The compiler cannot tell that `edit_off` stays zero.
PRELUDE = "__attribute__((weak)) int edit_off, edit_ticks, edit_sink;\n"
NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    r"|^[ \t]*#(?:\\\n|[^\n])*",
    re.DOTALL | re.MULTILINE,
)
SCALAR = r"\b(?:int|unsigned|size_t|bool|Bool|U32|Int32|UChar|char)\b|\*"
INLINE = r"inline|INLINE|MEM_STATIC"


@dataclass(frozen=True)
class Edit:
    file: Path
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    # The text with spaces for comments, literals and directives.
    code: str

    def close(self, opening: int) -> int:
        """The position after the bracket that pairs with the one at `opening`."""
        depth = 0
        for bracket in re.compile(r"[(){}]").finditer(self.code, opening):
            depth += 1 if bracket[0] in "({" else -1
            if not depth:
                return bracket.end()
        return len(self.code)

    def match(self, pattern: str, at: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self.code, at)

    def blocks(self, keyword: str) -> Iterator[tuple[re.Match[str], int]]:
        """Each `keyword (...) {`, with the position after its brace."""
        for head in re.finditer(rf"\b(?:{keyword})\s*\(", self.code):
            if brace := self.match(r"\s*(?:const\s*)?\{", self.close(head.end() - 1)):
                yield head, brace.end()

    def statement(self, at: int) -> int | None:
        """The end of a block, or of a statement that has no other in it."""
        if brace := self.match(r"\s*\{", at):
            return self.close(brace.end() - 1)
        simple = self.match(r"(?!\s*(?:if|for|while|do|switch)\b)[^;{}]*;", at)
        return simple.end() if simple else None

    def insert(self, at: int, text: str) -> Edit:
        return Edit(self.path, at, at, text)


def _checks(source: Source, inline: bool) -> Iterator[Edit]:
    for head, body in source.blocks(r"(?!(?:if|for|while|switch)\b)\w*[a-z]\w*"):
        before = re.split(r"[;{}]", source.code[: head.start()][-200:])[-1]
        is_inline = source.path.suffix == ".h" or bool(re.search(INLINE, before))
        if is_inline != inline or re.search(r"[(,]|\s:\s", before):
            continue
        if re.search(SCALAR, before):
            yield source.insert(body, " if (edit_off) return 0;")
        elif re.search(r"\bvoid\b", before):
            yield source.insert(body, " if (edit_off) return;")


def _loop_branches(source: Source) -> Iterator[Edit]:
    for _, body in source.blocks("for|while"):
        yield source.insert(body, " if (++edit_ticks % 8 == 0) edit_sink += 2;")


def _inversions(source: Source) -> Iterator[Edit]:
    text = source.text
    for head in re.finditer(r"\bif\s*(?=\()", source.code):
        then = source.close(head.end())
        middle = source.statement(then)
        other = source.match(r"\s*else\b", middle) if middle else None
        end = source.statement(other.end()) if other else None
        if other and end and "#" not in text[head.end() : end]:
            swapped = (
                f"(!{text[head.end() : then]}) {text[other.end() : end]}"
                f"{text[middle : other.end()]} {text[then:middle]}"
            )
            yield Edit(source.path, head.end(), end, swapped)


def _cases(source: Source) -> Iterator[Edit]:
    for _, body in source.blocks("switch"):
        yield source.insert(body, " case 127: edit_sink = 3; break;")


KINDS: dict[str, Callable[[Source], Iterator[Edit]]] = {
    "early return": lambda source: _checks(source, inline=False),
    "branch in a loop": _loop_branches,
    "inverted condition": _inversions,
    "switch case": _cases,
    "inline helper": lambda source: _checks(source, inline=True),
}


def _read(path: Path) -> Source:
    text = path.read_text("latin-1")
    return Source(path, text, NOT_CODE.sub(lambda m: re.sub(r".", " ", m[0]), text))


def choose(
    kind: str, counts: Mapping[Path, Mapping[int, int]], number: int, seed: int
) -> list[Edit]:
    """Edits of one kind. `counts` has those of each file's lines, as the odds."""
    rng, ranked = random.Random(seed), []
    for path, lines in sorted(counts.items()):
        source = _read(path)
        for edit in KINDS[kind](source):
            if count := lines.get(source.text.count("\n", 0, edit.start) + 1):
                ranked.append((rng.expovariate(math.sqrt(count)), edit))
    return [edit for _, edit in sorted(ranked, key=lambda pair: pair[0])[:number]]


def apply(edits: list[Edit]) -> dict[Path, str]:
    """The new text of each file. An edit inside another is left out."""
    texts: dict[Path, str] = {}
    done: dict[Path, int] = {}
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = texts.get(edit.file) or edit.file.read_text("latin-1")
        if edit.end <= done.get(edit.file, len(text)):
            texts[edit.file] = text[: edit.start] + edit.text + text[edit.end :]
            done[edit.file] = edit.start
    return texts
