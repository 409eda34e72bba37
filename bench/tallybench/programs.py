"""The real programs that are trained and optimised, from Debian's source packages."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tally import debian
from tally.common import ROOT, run, staged
from tallybench.measure import workloads

INPUTS = ROOT / "bench/inputs"


@dataclass(frozen=True)
class Program:
    """How to build a program, and its arguments for training and for timing.

    The two runs take different data. They start in the folder of `corpus()`.
    """

    name: str
    package: str
    patterns: Sequence[str]
    training: Sequence[str | Path]
    timing: Sequence[str | Path]
    flags: Sequence[str] = ()
    drivers: Sequence[Path] = ()
    left_out: Sequence[str] = ()
    # Whether all but its one driver is a shared library.
    shared: bool = False
    # The arguments for timing it on two threads.
    threaded: Sequence[str] = ()
    # Where the sources are, if not in the cache.
    location: Path | None = None

    def tree(self) -> Path:
        if self.location:
            return self.location
        folder = workloads() / self.package
        if not folder.exists():
            description = debian.download(self.package)
            with staged(folder) as scratch:
                # Debian's patches rely on Debian's own build.
                options = ("--no-copy", "--skip-patches")
                run("dpkg-source", *options, "-x", description, scratch / "source")
        return folder / "source"

    def sources(self) -> list[Path]:
        found = [file for glob in self.patterns for file in self.tree().glob(glob)]
        return [*sorted(f for f in found if f.name not in self.left_out), *self.drivers]


PROGRAMS = (
    Program(
        "Lua",
        "lua5.4",
        ["src/*.c"],
        training=[INPUTS / "mix.lua", "1", "1"],
        timing=[INPUTS / "mix.lua", "2", "1"],
        flags=["-DLUA_USE_POSIX"],
        left_out=["luac.c"],
    ),
    Program(
        "tinyxml2",
        "tinyxml2",
        ["tinyxml2.cpp"],
        training=["training.xml", "5"],
        timing=["timing.xml", "8"],
        drivers=[INPUTS / "xml.cpp"],
    ),
    Program(
        "zstd",
        "libzstd",
        ["lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c", "programs/*.c"],
        training=["-9", "-c", "training.text"],
        timing=["-9", "--single-thread", "--no-asyncio", "-c", "timing.text"],
        threaded=["-9", "-T2", "--zstd=wlog=18", "-c", "timing.text"],
        flags=[
            "-DZSTD_MULTITHREAD",
            "-DZSTD_DISABLE_ASM",
            "-DZSTD_NOBENCH",
            "-DZSTD_NODICT",
            "-DZSTD_NOTRACE",
        ],
        left_out=[
            "benchfn.c",
            "benchzstd.c",
            "datagen.c",
            "dibio.c",
            "zstdcli_trace.c",
        ],
    ),
    Program(
        "bzip2",
        "bzip2",
        ["b*.c", "*compress.c", "*table.c", "huffman.c"],
        training=["-c", "training.text"],
        timing=["-c", "timing.text"],
        left_out=["bzip2recover.c"],
    ),
)

# Programs that the instrumentation was not tuned on.
UNTUNED = (
    Program(
        "yaml-cpp",
        "yaml-cpp",
        ["src/*.cpp"],
        training=["training.text"],
        timing=["timing.text"],
        drivers=[INPUTS / "yaml.cpp"],
    ),
    Program(
        "JsonCpp, shared",
        "libjsoncpp",
        ["src/lib_json/*.cpp"],
        training=["training.text"],
        timing=["timing.text"],
        drivers=[INPUTS / "json.cpp"],
        shared=True,
    ),
)


def _element(rng: random.Random, words: Sequence[str], depth: int) -> str:
    tag = rng.choice(("item", "entry", "section", "note", "row"))
    attributes = "".join(
        f' a{number}="{rng.choice(words)}"' for number in range(rng.randrange(4))
    )
    if depth == 0 or rng.random() < 0.2:
        inside = " ".join(rng.choices(words, k=rng.randrange(12)))
    else:
        children = (_element(rng, words, depth - 1) for _ in range(rng.randint(2, 7)))
        inside = "\n".join(children)
    return f"<{tag}{attributes}>{inside}</{tag}>"


def corpus() -> Path:
    """Data to work on: source code to compress, and generated XML."""
    folder = workloads() / "corpus"
    if folder.exists():
        return folder
    files = sorted(file for p in PROGRAMS for file in p.tree().rglob("*.[ch]"))
    with staged(folder) as scratch:
        for seed, use in enumerate(("training", "timing")):
            # A third of the files for training, and the others for timing.
            chosen = (f for n, f in enumerate(files) if bool(n % 3) == bool(seed))
            text = b"".join(file.read_bytes() for file in chosen)
            (scratch / f"{use}.text").write_bytes(text)
            words = [w.decode() for w in text.split() if w.isalpha()] + ["&amp;"] * 500
            rng = random.Random(seed)
            elements = "\n".join(_element(rng, words, 4) for _ in range(100))
            (scratch / f"{use}.xml").write_text(f"<all>{elements}</all>\n")
    return folder
