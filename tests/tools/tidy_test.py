"""Plants faults in a made-up batch, and checks that the lint reports each at its source and line."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SKIPPED = 77  # as tests/tools/CMakeLists.txt tells CTest

SOUND_TREE = {
    "server/shared.h": "#pragma once\nnamespace lib {\nint size();\n}\n",
    "server/extra.h": "#pragma once\nint extra();\n",
    "server/a.cpp": '#include "server/extra.h"\n#include "server/shared.h"\nint first() { return extra(); }\n',
    "server/b.cpp": '#include "server/shared.h"\nusing lib::size;\nint second() { return size(); }\n',
    "build/batches/batch.cpp": '#include "server/a.cpp"\n#include "server/b.cpp"\n',
}
NULL_DEREFERENCE = "int get(const int* at) { return at == nullptr ? *at : 0; }\n"


class Tidy(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        shutil.copy(PROJECT / ".clang-tidy", self.root)
        for name, text in SOUND_TREE.items():
            self.append(name, text)

    def append(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / name).open("a") as file:
            file.write(text)

    def lint(self, status: int, flags: str = "") -> str:
        batch = f"{self.root}/build/batches/batch.cpp"
        command = f"c++ -I{self.root} -std=c++20 -Wall {flags} -o batch.o -c {batch}"
        (self.root / "build/compile_commands.json").write_text(json.dumps([{"file": batch, "command": command}]))
        result = subprocess.run(
            [sys.executable, PROJECT / "tools/lints/tidy.py", "--root=.", "--build=build", "--cache=build/cache"],
            cwd=self.root, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout

    def test_checks_of_the_main_file_see_every_source(self) -> None:
        self.append("server/a.cpp", NULL_DEREFERENCE)
        self.append("server/b.cpp", '#ifndef A\n#ifndef A\n#endif\n#endif\n#include "server/shared.h"\n')
        findings = self.lint(status=1)
        self.assertRegex(findings, r"server/a.cpp:4:.*clang-analyzer-core.NullDereference")
        self.assertRegex(findings, r"server/b.cpp:5:.*readability-redundant-preprocessor")
        self.assertRegex(findings, r"server/b.cpp:8:.*readability-duplicate-include")

    def test_a_neighbour_does_not_excuse_an_unused_name(self) -> None:
        self.append("server/a.cpp", "using lib::size;\nconstexpr int kLimit = 1;\n")
        self.append("server/b.cpp", "int limit() { return kLimit; }\n")
        findings = self.lint(status=1)
        self.assertRegex(findings, r"server/a.cpp:4:.*misc-unused-using-decls")
        self.assertRegex(findings, r"server/a.cpp:5:.*clang-diagnostic-unused-const-variable")

    def test_a_source_may_not_lean_on_its_neighbours_includes(self) -> None:
        self.append("server/b.cpp", "int third() { return extra(); }\n")
        self.assertRegex(self.lint(status=1), r"server/b.cpp:4:.*undeclared identifier 'extra'")

    def test_a_file_that_the_build_leaves_out_fails(self) -> None:
        self.append("server/stray.cpp", '#include "server/stray.h"\n')
        self.append("server/stray.h", "")
        findings = self.lint(status=1)
        self.assertIn("server/stray.cpp: no compile command covers", findings)
        self.assertIn("server/stray.h: no source includes", findings)

    def test_a_pass_is_remembered_until_a_flag_or_header_changes(self) -> None:
        self.append("server/a.cpp", f"#ifdef FAULTY\n{NULL_DEREFERENCE}#endif\n")
        self.assertIn("checking 1 of 1 units, and 2 of 2", self.lint(status=0))
        self.assertIn("checking 0 of 1 units, and 0 of 2", self.lint(status=0))
        self.assertIn("NullDereference", self.lint(status=1, flags="-DFAULTY"))
        self.append("server/extra.h", "int BadName();\n")
        for _ in range(2):  # a failure is never remembered
            self.assertRegex(self.lint(status=1), r"server/extra.h:3:.*readability-identifier-naming")

    def test_a_folders_own_configuration_applies_to_its_batches(self) -> None:
        self.append("server/a.cpp", NULL_DEREFERENCE)
        self.append("server/.clang-tidy", "InheritParentConfig: true\nChecks: -clang-analyzer-*\n")
        self.lint(status=0)
        (self.root / "server/.clang-tidy").unlink()
        self.assertIn("NullDereference", self.lint(status=1))


if __name__ == "__main__":
    if not all(map(shutil.which, ["clang-tidy-22", "clang++-22", "clang-scan-deps-22"])):
        print("clang-tidy 22 and clang 22 are not both installed")
        sys.exit(SKIPPED)
    unittest.main()
