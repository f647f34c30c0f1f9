// Runs test/*.test.ts. Node does not read TypeScript, so they are bundled first.

import { spawnSync } from "node:child_process";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import * as esbuild from "esbuild";

const outdir = await mkdtemp(path.join(tmpdir(), "sermo-ui-"));
try {
  await esbuild.build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: ["test/*.test.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    platform: "node",
    format: "esm",
    sourcemap: "inline",
  });
  const files = (await readdir(outdir)).filter((name) => name.endsWith(".mjs"));
  const argv = ["--enable-source-maps", "--test", ...files];
  process.exitCode = spawnSync(process.execPath, argv, { cwd: outdir, stdio: "inherit" }).status ?? 1;
} finally {
  await rm(outdir, { recursive: true });
}
