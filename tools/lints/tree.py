"""Finds the files of a source tree."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def files_in(root: Path, suffixes: tuple[str, ...]) -> list[str]:
    """Returns sorted paths relative to `root`. Git is not asked, since a tarball has none."""
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if holds_sources(Path(folder, name), root)]
        found += [str(Path(folder, name).relative_to(root)) for name in names if name.endswith(suffixes)]
    return sorted(found)


def holds_sources(folder: Path, root: Path) -> bool:
    is_output = folder == root / "build" or (folder / "CMakeCache.txt").exists()
    return not is_output and folder.name != "node_modules" and not folder.name.startswith(".")
