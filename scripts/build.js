// Builds the server into dist/ and the editor into dist/editor/. With --server, only the first.
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { lean, ON_DEMAND } from "./lean.js";
import { licencesOf } from "./licences.js";
import { markFresh, root, run } from "./shared.js";

const dist = join(root, "dist");
const withEditor = !process.argv.includes("--server");
/** The files that went into the build. It starts with some that no bundle names. */
const inputs = ["@jitl/quickjs-wasmfile-release-sync", "next", "react-dom", "scheduler", "tailwindcss"].map(
  (name) => `node_modules/${name}/package.json`,
);

/** @param {import("esbuild").BuildOptions} options @returns {Promise<void>} */
async function bundle(options) {
  const { metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    logLevel: "warning",
    ...options,
    metafile: true,
  });
  inputs.push(...Object.keys(metafile.inputs));
}

mkdirSync(dist, { recursive: true });
for (const name of readdirSync(dist))
  if (withEditor || name !== "editor") rmSync(join(dist, name), { recursive: true });

// Bundled, because starting from a few files is several times faster than from thousands.
await bundle({
  entryPoints: {
    hookline: "src/cli/main.ts",
    "code-worker": "src/sandbox/js/worker.ts",
    "import-worker": "src/server/imports/worker.ts",
    "page-worker": "src/nodes/builtin/page/worker.ts",
    "sqlite-child": "src/nodes/database/sqlite/child.ts",
    "store-worker": "src/store/sqlite/worker.ts",
  },
  outdir: "dist",
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["better-sqlite3"],
  plugins: [lean],
  // Libraries written as CommonJS need a `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __require_from } from "node:module"; const require = __require_from(import.meta.url);',
  },
});
await bundle({
  entryPoints: Object.fromEntries(ON_DEMAND.map((name) => [name, name])),
  outdir: "dist/libraries",
  outExtension: { ".js": ".cjs" },
  platform: "node",
  target: "node20",
});
// What runs inside the operating system's sandbox, where each file stands alone.
await bundle({
  entryPoints: ["javascript.ts", "install.ts", "lodash.ts", "python.py"].map((name) => `src/sandbox/os/guest/${name}`),
  outdir: "dist/os-guest",
  outExtension: { ".js": ".cjs" },
  loader: { ".py": "copy" },
  platform: "node",
  target: "node20",
});

// What runs inside QuickJS.
await bundle({
  entryPoints: ["core", "bytes", "clone", "intl", "local-time", "lodash", "n8n", "url"].map(
    (name) => `src/sandbox/js/guest/${name}.ts`,
  ),
  outdir: "dist/guest",
  minify: true,
  globalName: "guest",
  target: "es2023",
});
const wasm = new URL(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"));
copyFileSync(wasm, join(dist, "quickjs.wasm"));

if (withEditor) {
  run(process.execPath, ["node_modules/next/dist/bin/next", "build"], { NEXT_TELEMETRY_DISABLED: "1" });
  // Next does not say which packages it bundled, so the editor's imports are followed once more.
  await bundle({
    entryPoints: ["src/app/**/*.tsx"],
    outdir: "dist",
    write: false,
    splitting: true,
    format: "esm",
    loader: { ".css": "empty" },
    external: ["node:*"],
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  writeFileSync(join(dist, "LICENSES.txt"), licencesOf(inputs));
  markFresh("build");
}
