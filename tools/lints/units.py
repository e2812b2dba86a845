"""Reads what a configured build compiles: its translation units, their sources, and the files that those include."""

import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

CLANG = "clang++-22"
SCAN_DEPS = "clang-scan-deps-22"


@dataclass(eq=False)
class Source:
    path: Path
    flags: tuple[str, ...]
    inputs: frozenset[Path] = frozenset()  # the source, and every file that it includes


Unit = list[Source]  # a batch (see cmake/Batches.cmake), or one source that is compiled alone


def clang_flags(command: str) -> tuple[str, ...]:
    """Returns a compile command's flags, without the compiler, its input and its output."""
    words = shlex.split(command)
    flags = [flag for flag in words[1:words.index("-o")] if flag not in ("-Werror", "-Wno-subobject-linkage")]
    # Only the last -O counts, and the preprocessor can tell only whether it is -O0. Sources whose flags are equal
    # can share a precompiled header.
    levels = [flag for flag in flags if flag.startswith("-O")]
    level = "-O0" if not levels or levels[-1] == "-O0" else "-O2"
    return (*(flag for flag in flags if flag not in levels), level)


def read_units(root: Path, build: Path) -> list[Unit]:
    """Returns the units of the tree's own sources, leaving out generated code."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        file = Path(entry["file"]).resolve()
        if not file.is_relative_to(build):
            paths = [file]
        elif file.parent.name == "batches":
            paths = [root / name for name in re.findall(r'#include "(.*)"', file.read_text(encoding="utf-8"))]
        else:
            continue
        units.append([Source(path, clang_flags(entry["command"])) for path in paths])
    return units


def find_inputs(sources: Iterable[Source]) -> None:
    """Fills in each source's inputs. Raises CalledProcessError, having said why, if an included file is missing."""
    by_object = {f"{number}.o": source for number, source in enumerate(sources)}
    commands = [
        {
            "directory": "/",
            "file": str(source.path),
            "arguments": [CLANG, *source.flags, "-c", str(source.path), "-o", name],
        }
        for name, source in by_object.items()
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(commands, database)
        database.flush()
        rules = subprocess.check_output([SCAN_DEPS, "-compilation-database", database.name], text=True)

    resolved: dict[str, Path] = {}
    for rule in rules.replace("\\\n", " ").splitlines():
        name, _, prerequisites = rule.partition(":")
        words = re.findall(r"(?:\\ |\S)+", prerequisites)
        resolved |= {word: Path(word.replace("\\ ", " ")).resolve() for word in words if word not in resolved}
        by_object[name].inputs = frozenset(resolved[word] for word in words)
