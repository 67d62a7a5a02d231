// What keeps the server's bundle quick to start. The source imports all of this in the usual way.
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "./shared.js";

const require = createRequire(import.meta.url);

/** Large libraries that few processes need at once, and that are called where nothing can be awaited. */
export const ON_DEMAND = ["acorn", "eslint-scope", "iconv-lite", "papaparse", "re2js", "undici"];

/** Stands for a module, and loads `path` when one of its members is first read. @param {string} name @param {string} path */
function standIn(name, path) {
  return `let library;
    const path = ${JSON.stringify(path)};
    for (const key of ${JSON.stringify(Object.keys(require(name)))})
      Object.defineProperty(exports, key, { enumerable: true, get: () => (library ??= require(path))[key] });`;
}

/** @type {import("esbuild").Plugin} */
export const lean = {
  name: "lean",
  setup(build) {
    // To import node:http is to read each of its members, and since Node 22 `WebSocket` then loads all of fetch.
    const filter = new RegExp(`^(node:http|${ON_DEMAND.join("|")})$`);
    build.onResolve({ filter }, ({ path, importer }) =>
      importer.startsWith(join(root, "src")) ? { path, namespace: "on-demand" } : undefined,
    );
    build.onLoad({ filter, namespace: "on-demand" }, ({ path }) => ({
      contents: standIn(path, ON_DEMAND.includes(path) ? `./libraries/${path}.cjs` : path),
    }));
    // Zod's messages in every language are half of its size. It takes the English ones from elsewhere.
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "" }));
  },
};
