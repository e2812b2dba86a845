"""Checks the direction of every #include against includes.toml.

usage: includes.py [ROOT [RULES]]
"""

import graphlib
import re
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from tree import ROOT, files_in

INCLUDE = re.compile(r'\s*#\s*include\s*(?P<delimiter>["<])(?P<path>[^">]+)')
TESTS = "tests"


def is_in(path: str, folder: str) -> bool:
    return path.startswith(folder + "/")


def transitive_closure(modules: dict[str, list[str]]) -> dict[str, set[str]]:
    """Returns all that each module may include. Raises ValueError on a cycle, or a module with no row."""
    try:
        dependencies_first = list(graphlib.TopologicalSorter(modules).static_order())
    except graphlib.CycleError as error:
        raise ValueError(f"[modules] has a cycle: {' -> '.join(reversed(error.args[1]))}") from None

    visible: dict[str, set[str]] = {}
    for module in dependencies_first:
        if module not in modules:
            raise ValueError(f"[modules] names {module}, which has no row")
        visible[module] = {module}.union(*(visible[dependency] for dependency in modules[module]))
    return visible


class Rules:
    def __init__(self, file: Path) -> None:
        tables = tomllib.loads(file.read_text(encoding="utf-8"))
        self.modules: dict[str, list[str]] = tables["modules"]
        self.public: dict[str, list[str]] = tables.get("public", {})
        self.forbidden: dict[str, list[str]] = tables.get("forbidden", {})
        self.locations: dict[str, str] = tables.get("locations", {})
        self.visible = transitive_closure(self.modules)
        self.top_folders = {module.split("/")[0] for module in self.modules}

    def module_of(self, path: str) -> str | None:
        matches = [module for module in self.modules if is_in(path, module) or path in (f"{module}.h", f"{module}.cpp")]
        return max(matches, key=len) if matches else None

    def locate(self, included: str) -> str:
        for prefix, location in self.locations.items():
            if included.startswith(prefix):
                return location + included.removeprefix(prefix)
        return included

    def broken_by(self, file: str, module: str, included: str, is_quoted: bool) -> str | None:
        """Returns the rule that `file`, of `module`, breaks by including `included`."""
        for folder, patterns in self.forbidden.items():
            for pattern in patterns:
                if is_in(file, folder) and fnmatchcase(included, pattern):
                    return f"{folder} must never include {pattern} [forbidden]"

        header = self.locate(included)
        parts = header.split("/")
        if not is_quoted and parts[0] not in self.top_folders:
            return None  # a library's header

        target = self.module_of(header)
        if target is None or ".." in parts:
            return "that path is in no module; write it from the root, or in <> if it is a library's [modules]"
        if target not in self.visible[module]:
            allowed = ", ".join(self.modules[module])
            sees = f"only {allowed} and what they see" if allowed else "no other module"
            return f"{module} may not include {target}; it sees {sees} [modules]"

        for folder, patterns in self.public.items():
            is_outsider = not is_in(file, folder) and module != TESTS
            is_public = any(fnmatchcase(header, f"{folder}/{pattern}") for pattern in patterns)
            if is_outsider and is_in(header, folder) and not is_public:
                return f"that header is private to {folder} [public]"
        return None


def findings(root: Path, rules: Rules) -> Iterator[str]:
    for file in files_in(root, (".cpp", ".h", ".cpp.in", ".h.in")):
        module = rules.module_of(file)
        if module is None:
            yield f"{file}:1: this file is in no module; move it into one, or add a row [modules]"
            continue
        for number, line in enumerate((root / file).read_text(encoding="utf-8").split("\n"), start=1):
            include = INCLUDE.match(line)
            if include is None:
                continue
            rule = rules.broken_by(file, module, include["path"], is_quoted=include["delimiter"] == '"')
            if rule is not None:
                yield f"{file}:{number}: includes {include['path']}, but {rule}"


def main(arguments: list[str]) -> int:
    root = Path(arguments[0]) if arguments else ROOT
    rules_file = Path(arguments[1]) if len(arguments) > 1 else Path(__file__).with_suffix(".toml")
    try:
        rules = Rules(rules_file)
    except ValueError as error:
        print(f"{rules_file}: {error}")
        return 1

    found = list(findings(root, rules))
    if found:
        print(*found, f"The rules are in {rules_file}", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
