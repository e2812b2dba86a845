"""Runs the lint's check of includes, with the project's own rules, on made-up trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "tools/lints/includes.py"


def check(files: dict[str, str], rules: str | None = None) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        command = [sys.executable, str(CHECK), root]
        if rules is not None:
            Path(root, "rules.toml").write_text(rules)
            command.append(f"{root}/rules.toml")
        return subprocess.run(command, capture_output=True, text=True, check=False)


class Includes(unittest.TestCase):
    def assert_fails(self, result: subprocess.CompletedProcess[str], *phrases: str) -> None:
        self.assertEqual(result.returncode, 1)
        for phrase in phrases:
            self.assertIn(phrase, result.stdout)

    def assert_refused(self, file: str, included: str, rule: str) -> None:
        result = check({file: f"#pragma once\n\n#include {included}\n"})
        self.assert_fails(result, f"{file}:3: includes {included[1:-1]}, but ", rule)

    def test_includes_that_follow_the_rules_pass(self) -> None:
        result = check({
            "client/sdk/a.cpp": '#include <vector>\n#include "drover/v1/world.pb.h"\n#include "drover/types.h"\n',
            "client/sdk/b.cpp": '// #include "server/sim/world.h"\n',
            "server/cli/a.cpp": '#include "common/jobs/a.h"\n#include "server/sim/definition/a.h"\n',
            "server/sim/world.cpp": '#include "server/sim/world.h"\n#include "server/sim/inspect/a.h"\n',
            "server/sim/systems/a.cpp": '#include "server/sim/systems/steering/behaviors/all.h"\n',
            "tests/a.cpp": '#include "server/sim/state/a.h"\n#include "client/sdk/a.h"\n',
            "build/release/a.cpp": '#include "tests/a.h"\n',
            "client/web/node_modules/a.h": '#include "tests/a.h"\n',
        })
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_a_module_sees_only_its_row(self) -> None:
        self.assert_refused("common/jobs/a.h", '"common/geometry/a.h"', "it sees no other module")
        self.assert_refused("server/game/a.h", '"server/service/a.h"', "server/game may not include server/service")
        self.assert_refused("server/rules/a.cpp.in", '"drover/v1/world.pb.h"', "server/rules may not include proto")
        self.assert_refused("server/cli/a.cpp", '"tests/support/a.h"', "server/cli may not include tests")
        self.assert_refused("include/drover/a.h", '"common/geometry/a.h"', "it sees no other module")

    def test_the_simulation_has_layers(self) -> None:
        for layer, header in [("definition", "core/a.h"), ("core", "spatial/a.h"), ("spatial", "systems/a.h"),
                              ("systems", "state/a.h"), ("state", "commands/a.h"), ("commands", "inspect/a.h"),
                              ("inspect", "commands/a.h"), ("commands", "world.h")]:
            with self.subTest(layer=layer, header=header):
                self.assert_refused(f"server/sim/{layer}/b.h", f'"server/sim/{header}"', f"{layer} may not include")

    def test_only_the_world_is_at_the_top_of_the_simulation(self) -> None:
        self.assert_fails(check({"server/sim/world_extra.h": ""}), "world_extra.h:1: this file is in no module")

    def test_most_of_the_simulation_is_private(self) -> None:
        self.assert_refused("server/match/a.cpp", '"server/sim/state/world_state.h"', "private to server/sim")

    def test_some_includes_are_forbidden_outright(self) -> None:
        for library in ["google/protobuf/message.h", "toml++/toml.h", "spdlog/spdlog.h", "boost/asio.hpp"]:
            with self.subTest(library=library):
                self.assert_refused("server/sim/core/a.h", f"<{library}>", "server/sim must never include")
        self.assert_refused("server/replication/a.h", '"server/sim/world.h"', "must never include server/sim/*")
        self.assert_refused("client/bots/a.h", '"server/net/a.h"', "client must never include server/*")

    def test_another_spelling_of_a_path_is_refused_too(self) -> None:
        self.assert_refused("server/game/a.h", "<server/service/a.h>", "may not include server/service")
        self.assert_refused("server/game/a.h", '"../service/a.h"', "write it from the root")
        self.assert_refused("server/game/a.h", '"server/game/../service/a.h"', "write it from the root")

    def test_mistaken_rules_are_refused(self) -> None:
        self.assert_fails(check({}, '[modules]\na = ["b"]\nb = ["a"]\n'), "has a cycle: a -> b -> a")
        self.assert_fails(check({}, '[modules]\na = ["b"]\n'), "names b, which has no row")


if __name__ == "__main__":
    unittest.main()
