// Writes a migration for each database whose schema has changed. `--name` names them.
import { run } from "./shared.js";

for (const [folder, dialect] of Object.entries({ sqlite: "sqlite", postgres: "postgresql" })) {
  const where = ["--dialect", dialect, "--schema", `src/store/${folder}/tables.ts`, "--out", `drizzle/${folder}`];
  run(process.execPath, ["node_modules/drizzle-kit/bin.cjs", "generate", ...where, ...process.argv.slice(2)]);
}
