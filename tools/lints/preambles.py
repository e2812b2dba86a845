"""Chooses the headers to precompile for groups of sources.

A source is given only headers that it includes anyway, directly or through the project's headers. So a source that
lacks an include fails with a precompiled header as it would without.
"""

import functools
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from units import Source

INCLUDE = re.compile(r'^#include (["<].+?[">])', re.MULTILINE)
CONDITIONAL = re.compile(r"^#if.*^#endif", re.MULTILINE | re.DOTALL)

# What precompiling headers costs, as a multiple of parsing them.
PRECOMPILING_COST = 1.5


@dataclass
class Preamble:
    text: str  # empty if nothing is worth precompiling
    sources: list[Source]


@functools.cache
def includes_in(file: Path) -> frozenset[str]:
    """Returns the file's unconditional includes, with their quotes or angle brackets."""
    return frozenset(INCLUDE.findall(CONDITIONAL.sub("", file.read_text(encoding="utf-8"))))


def includes_reached(file: Path, root: Path) -> frozenset[str]:
    """Returns the includes of `file`, and of each of the project's headers that those lead to."""
    reached: set[str] = set()
    pending = [file]
    while pending:
        new = includes_in(pending.pop()) - reached
        reached |= new
        pending += [root / name[1:-1] for name in new if (root / name[1:-1]).is_file()]
    return frozenset(reached)


@functools.cache
def size_of(file: Path) -> int:
    return file.stat().st_size


def bytes_saved(sources: list[Source]) -> float:
    shared = frozenset.intersection(*(source.inputs for source in sources))
    return (len(sources) - PRECOMPILING_COST) * sum(map(size_of, shared))


def choose_for_equal_flags(sources: list[Source], root: Path) -> list[Preamble]:
    """Greedy: of the sets of includes that two sources have in common, takes the set that saves most, and repeats."""
    remaining = {source: includes_reached(source.path, root) for source in sources}
    preambles = []
    while len(remaining) > 1:
        candidates = {first & second for first, second in itertools.combinations(remaining.values(), 2)}
        users = {names: [source for source in remaining if names <= remaining[source]] for names in candidates}
        best = max(candidates, key=lambda names: bytes_saved(users[names]))
        # Sorting puts the project's headers first, so that they can configure the libraries which they include.
        preambles.append(Preamble("".join(f"#include {name}\n" for name in sorted(best)), users[best]))
        for source in users[best]:
            del remaining[source]
    return preambles + [Preamble("", [source]) for source in remaining]


def choose_preambles(sources: list[Source], root: Path) -> list[Preamble]:
    """Returns preambles among which each source appears once."""
    by_flags = defaultdict(list)
    for source in sources:
        by_flags[source.flags].append(source)
    return [preamble for group in by_flags.values() for preamble in choose_for_equal_flags(group, root)]
