"""Taking an object from Debian's archives.

The build's root and the reference each hold `llvm-project` and `llvm-build`. The
reference is the tree that Debian compiled (see reference.py). An object is reused
only if its command, and every file that it reads under the root, is the same in
both. A stale object is a silent miscompile, so whatever is not known to be equal
differs.
"""

import json
import os

from tally.launcher.dependencies import prerequisites, read, value, without_depfile


class Comparison:
    """Compares the files of a build with their twins in the reference."""

    def __init__(self, root: str, reference: str) -> None:
        self.root = root + "/"
        self.reference = reference + "/"

    def twin(self, text: str) -> str:
        return text.replace(self.root, self.reference)

    def recipe(self, output: str) -> dict[str, list[str]]:
        """How the reference makes an output, or nothing if that is not known."""
        stored = read(self.twin(os.path.abspath(output)) + ".recipe")
        return dict(json.loads(stored or "{}"))

    def same_file(self, path: str) -> bool:
        path = os.path.abspath(path)
        if not path.startswith(self.root):
            return path.startswith("/usr/")
        expected = read(self.twin(path))
        if expected is not None:
            return read(path) == expected
        return self.same_table(path)

    def same_table(self, path: str) -> bool:
        """Judge TableGen output that Debian does not ship by how it is made."""
        recipe = self.recipe(path)
        depfile = read(recipe["depfile"][0]) if recipe else None
        if depfile is None:
            return False
        command = recipe["command"][0].replace(self.reference, self.root)
        if os.fsencode(command) not in (read("build.ninja") or b""):
            return False
        sources = [s.replace(self.reference, self.root) for s in recipe["sources"]]
        return all(map(self.same_file, sources + prerequisites(depfile)))


def reuse(comparison: Comparison, command: list[str], inputs: list[str]) -> bool:
    """Write the command's object without compiling, if that is safe."""
    output = value(command, "-o")
    recipe = comparison.recipe(output)
    if recipe.get("command") != list(map(comparison.twin, without_depfile(command))):
        return False
    if not inputs or not all(map(comparison.same_file, inputs)):
        return False
    archive, offset, size = recipe["member"]
    with open(archive, "rb") as source, open(output, "wb") as stream:
        source.seek(int(offset))
        stream.write(source.read(int(size)))
    return True
