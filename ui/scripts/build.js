// usage: npm run build -- OUTDIR [web] [cockpit]
//
// Fills OUTDIR/web, which sermo-web serves, and OUTDIR/cockpit.
// The same sources and Node give the same bytes.

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { constants, gzipSync } from "node:zlib";

import * as esbuild from "esbuild";

/** @typedef {{ entry: string, copies: string[], compress: boolean }} Page */

/** @type {Record<string, Page>} */
const PAGES = {
  web: { entry: "./src/web-main", copies: ["src/index.html", "src/icon.svg"], compress: true },
  cockpit: {
    entry: "./src/cockpit-main",
    copies: ["cockpit/index.html", "cockpit/manifest.json"],
    compress: false,
  },
};

const top = fileURLToPath(new URL("..", import.meta.url));

/**
 * The licences of the libraries among these files, as comments that suit scripts and style sheets.
 * @param {string[]} inputs
 */
async function notices(inputs) {
  const libraries = new Set(inputs.flatMap((input) => /^.*node_modules\/[^/]+/.exec(input) ?? []));
  let text = "";
  for (const library of [...libraries].sort()) {
    const licence = await readFile(path.join(top, library, "LICENSE"), "utf8");
    text += `/*! ${path.basename(library)}\n\n${licence.trim().replaceAll("\r", "")}\n*/\n`;
  }
  return text;
}

/**
 * @param {Page} page
 * @param {string} directory
 */
async function build(page, directory) {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: top,
    entryPoints: { app: page.entry },
    outdir: directory,
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome111", "firefox115", "safari16.4"],
    loader: { ".svg": "dataurl" },
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
    write: false,
  });

  await mkdir(directory, { recursive: true });
  for (const file of outputFiles) {
    const inputs = metafile.outputs[path.relative(top, file.path)]?.inputs ?? {};
    const text = file.text + (await notices(Object.keys(inputs)));
    await writeFile(file.path, text);
    if (page.compress) {
      await writeFile(`${file.path}.gz`, gzipSync(text, { level: constants.Z_BEST_COMPRESSION }));
    }
  }
  for (const file of page.copies) {
    await copyFile(path.join(top, file), path.join(directory, path.basename(file)));
  }
}

const [outdir, ...names] = process.argv.slice(2);
if (!outdir || !names.every((name) => name in PAGES)) {
  console.error("usage: npm run build -- OUTDIR [web] [cockpit]");
  process.exit(64);
}
for (const [name, page] of Object.entries(PAGES)) {
  if (names.length === 0 || names.includes(name)) {
    // npm has changed the working directory.
    await build(page, path.resolve(process.env.INIT_CWD ?? "", outdir, name));
  }
}
