"""Print what profiles hold, on one line: summary.py [OPTION]... PROFILE...

A function whose name starts with "hit" gives `name=count`, with its first
counter. One whose name starts with "site" gives `name={value:count,...}`.
"""

import re
import subprocess
import sys


def summarize(*arguments):
    command = ["llvm-profdata", "merge", "--text", "-o", "-", *map(str, arguments)]
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    pattern = r"^(?:.*[:;])?((?:hit|site)\w*)\n# Func Hash:\n((?:.+\n)+)"
    summary = {}
    for name, record in re.findall(pattern, text, re.MULTILINE):
        if name.startswith("hit"):
            count = int(re.search(r"# Counter Values:\n(\d+)", record)[1])
            summary[name] = summary.get(name, 0) + count
            continue
        values = summary.setdefault(name, {})
        for value, count in re.findall(r"^([^#].*):(\d+)$", record, re.MULTILINE):
            key = "?" if value.startswith("**") else re.split("[:;]", value)[-1]
            values[key] = values.get(key, 0) + int(count)
    return summary


def show(item):
    if isinstance(item, int):
        return str(item)
    return "{" + ",".join(f"{key}:{item[key]}" for key in sorted(item)) + "}"


if __name__ == "__main__":
    items = sorted(summarize(*sys.argv[1:]).items())
    print(*(f"{name}={show(item)}" for name, item in items), end=".\n")
