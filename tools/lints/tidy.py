"""Runs clang-tidy on every C++ file, and fails if the build leaves any file out.

Parsing the same headers again for each source would take most of the time, so there are two passes:

1. Each of the build's batches is checked as one file, by every check. The sources are concatenated, not included,
   because the static analyser and several checks look only at the main file.
2. Each source of a batch is then parsed by itself, with a precompiled header. This pass shows that the source does not
   lean on its neighbours' includes, and repeats the few checks that a neighbour could satisfy on its behalf.

Whatever has passed is skipped until its flags, the checks or any file that it includes has changed.
"""

import argparse
import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from preambles import Preamble, choose_preambles
from tree import ROOT, files_in
from units import CLANG, Source, Unit, find_inputs, read_units

CLANG_TIDY = "clang-tidy-22"
CONFIG = ".clang-tidy"

# Each of these reports something that the whole translation unit lacks, such as a use of a name.
SECOND_PASS_CHECKS = [
    "clang-diagnostic-*",
    "bugprone-forward-declaration-namespace",
    "misc-new-delete-overloads",
    "misc-unused-alias-decls",
    "misc-unused-using-decls",
]

# The analyser supposes that any Asio executor may be empty, and reports that inside Asio, where NOLINT cannot reach.
EMPTY_EXECUTOR = re.compile(r"/boost/asio/execution/any_executor\.hpp:\d+:\d+: error: .*field 'object_fns_'")

# Goes between the sources of a batch. At an #undef, readability-duplicate-include forgets the includes before it.
SEPARATOR = "#undef DROVER_NEXT_SOURCE"


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


class PassCache:
    """Remembers what has passed, as empty files named by a hash of all that the result depends on."""

    def __init__(self, folder: Path, root: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.root = root
        version = subprocess.check_output([CLANG_TIDY, "--version"], text=True)
        self.common = [line for line in version.splitlines() if "version" in line]
        self.common += [digest_of(script) for script in sorted(Path(__file__).parent.glob("*.py"))]
        self.common += [f"{name} {digest_of(root / name)}" for name in files_in(root, (CONFIG,))]

    def stamp(self, name_of_pass: str, sources: Sequence[Source]) -> Path:
        lines = [name_of_pass, *self.common]
        for source in sources:
            lines += [str(source.path), *source.flags, *sorted(digest_of(file) for file in source.inputs)]
        text = "\n".join(lines).replace(str(self.root), "")  # so that clones share their results
        return self.folder / hashlib.sha256(text.encode()).hexdigest()


def clang_tidy(file: Path, flags: Sequence[str], *options: str) -> str:
    """Returns the findings, which are empty if the file passes."""
    command = [CLANG_TIDY, "--quiet", *options, str(file), "--", *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode == 0:
        return ""
    findings = re.sub(r"(?m)^\d+ .* generated\.\n", "", result.stdout)
    if EMPTY_EXECUTOR.search(findings):
        each_finding = re.split(r"(?m)^(?=\S*:? ?(?:fatal )?error: |Stack dump)", findings)
        return "".join(finding for finding in each_finding if not EMPTY_EXECUTOR.search(finding))
    return findings or f"{file}: {CLANG_TIDY} ended with status {result.returncode}\n"


def check_batch(batch: Unit, root: Path) -> str:
    lines: list[str] = []
    origins: list[str] = []  # for each line, the source and line that it came from
    for source in batch:
        own_lines = [*source.path.read_text(encoding="utf-8").split("\n"), SEPARATOR]
        lines += own_lines
        origins += [f"{source.path}:{number}" for number in range(1, len(own_lines) + 1)]

    with tempfile.TemporaryDirectory() as mirror:
        # The concatenation lies under copies of the .clang-tidy files that its sources lie under.
        folder = batch[0].path.parent.relative_to(root)
        file = Path(mirror, folder, "batch.cpp")
        file.parent.mkdir(parents=True, exist_ok=True)
        for parent in [folder, *folder.parents]:
            if (root / parent / CONFIG).exists():
                shutil.copy(root / parent / CONFIG, Path(mirror, parent))
        file.write_text("\n".join(lines) + "\n", encoding="utf-8")
        findings = clang_tidy(file, batch[0].flags)

    findings = re.sub(re.escape(str(file)) + r":(\d+)", lambda place: origins[int(place[1]) - 1], findings)
    return re.sub(r"(?m)^ *\d+ \|", lambda gutter: "|".rjust(len(gutter[0])), findings)  # the batch's line numbers


def first_pass(unit: Unit, root: Path, cache: PassCache) -> str:
    findings = check_batch(unit, root) if len(unit) > 1 else clang_tidy(unit[0].path, unit[0].flags)
    if not findings:
        cache.stamp("first", unit).touch()
    return findings


def precompile(preamble: Preamble, folder: Path) -> list[str]:
    """Returns the flags that use the result. Without them the pass is only slower, so a failure is not reported."""
    if not preamble.text:
        return []
    header, output = folder / "preamble.h", folder / "preamble.pch"
    header.write_text(preamble.text, encoding="utf-8")
    command = [CLANG, *preamble.sources[0].flags, "-fpch-instantiate-templates", "-xc++-header", str(header)]
    result = subprocess.run([*command, "-o", str(output)], capture_output=True)
    return ["-include-pch", str(output)] if result.returncode == 0 else []


def second_pass(preamble: Preamble, cache: PassCache) -> str:
    checks = "--checks=-*," + ",".join(SECOND_PASS_CHECKS)
    all_findings = ""
    with tempfile.TemporaryDirectory() as folder:
        precompiled = precompile(preamble, Path(folder))
        for source in preamble.sources:
            findings = clang_tidy(source.path, [*source.flags, *precompiled], checks)
            if not findings:
                cache.stamp("second", [source]).touch()
            all_findings += findings
    return all_findings


def files_left_out(sources: list[Source], root: Path) -> list[str]:
    compiled = {source.path for source in sources}
    included = {file for source in sources for file in source.inputs}
    findings = []
    for name in files_in(root, (".cpp", ".h")):
        if name.endswith(".cpp") and root / name not in compiled:
            findings.append(f"{name}: no compile command covers this source, so it cannot be checked. "
                            "Add it to a CMakeLists.txt, or configure with the part that it belongs to")
        if name.endswith(".h") and root / name not in included:
            findings.append(f"{name}: no source includes this header, so it cannot be checked")
    return findings


def run_passes(units: list[Unit], root: Path, cache: PassCache, jobs: int) -> bool:
    batched = [source for unit in units if len(unit) > 1 for source in unit]
    first = [unit for unit in units if not cache.stamp("first", unit).exists()]
    second = [source for source in batched if not cache.stamp("second", [source]).exists()]
    print(f"checking {len(first)} of {len(units)} units, and {len(second)} of {len(batched)} batched sources",
          flush=True)

    passed = True
    with ThreadPoolExecutor(jobs) as pool:
        results = [pool.submit(first_pass, unit, root, cache) for unit in first]
        results += [pool.submit(second_pass, preamble, cache) for preamble in choose_preambles(second, root)]
        try:
            for result in as_completed(results):
                if result.result():
                    print(result.result(), end="", flush=True)
                    passed = False
        finally:
            pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for the whole queue
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, help="check only the units with a source among or under these")
    parser.add_argument("--root", type=Path, default=ROOT)
    parser.add_argument("--build", type=Path, required=True, help="a configured build, with its generated headers")
    parser.add_argument("--cache", type=Path, required=True, help="where to remember what has passed")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    root = arguments.root.resolve()

    units = read_units(root, arguments.build.resolve())
    if arguments.paths:
        wanted = [path.resolve() for path in arguments.paths]
        units = [unit for unit in units if any(source.path.is_relative_to(path) for source in unit for path in wanted)]
        if not units:
            parser.error("no compile command covers those paths")
    sources = [source for unit in units for source in unit]
    try:
        find_inputs(sources)
    except subprocess.CalledProcessError:
        return 1

    left_out = [] if arguments.paths else files_left_out(sources, root)
    for finding in left_out:
        print(finding)
    passed = run_passes(units, root, PassCache(arguments.cache, root), arguments.jobs)
    return 0 if passed and not left_out else 1


if __name__ == "__main__":
    sys.exit(main())
