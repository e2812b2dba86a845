// The package, as someone else's project would have it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { Process, ROOT, run, temporaryFolder } from "../support/process.js";
import { Server } from "../support/server.js";

test("once packed and installed elsewhere, it compiles and runs the manual's example", async (t) => {
  const cwd = temporaryFolder(t);
  await run(t, "npm", ["pack", "--pack-destination", cwd]);
  const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
  writeFileSync(join(cwd, "package.json"), `{ "type": "module" }`);
  await run(t, "npm", ["install", "--prefer-offline", "--no-audit", `./drover-client-${version}.tgz`], { cwd });

  const server = await Server.start(t, "chase");
  const example = /```ts\n(.*?)```/s.exec(readFileSync(`${ROOT}/docs/clients.md`, "utf8"))?.[1] ?? "";
  const wireTypes = `import { HelloSchema } from "drover-client/proto/session";\nconsole.log(HelloSchema.typeName);\n`;
  writeFileSync(join(cwd, "main.ts"), wireTypes + example.replace("127.0.0.1:7777", server.address));
  await run(t, resolve("node_modules/.bin/tsc"), ["--strict", "--module", "nodenext", "main.ts"], { cwd });
  await new Process(t, process.execPath, ["main.js"], { cwd }).prints(/drover\.v1\.Hello.*\d+ agents in view/s);

  const forBrowsers = await build({ entryPoints: [join(cwd, "main.js")], bundle: true, format: "esm", write: false });
  assert.deepEqual(forBrowsers.warnings, []);
  assert.match(await run(t, `${ROOT}/dev`, ["--version"]), new RegExp(` ${version}\n`));
});
