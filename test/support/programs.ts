import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

// Debian keeps the servers off a user's PATH.
const POSTGRES = "/usr/lib/postgresql";
const SERVER_FOLDERS = [
  "/usr/sbin",
  ...(existsSync(POSTGRES) ? readdirSync(POSTGRES) : []).map((version) => join(POSTGRES, version, "bin")),
];

const PROGRAMS = {
  Chromium: {
    names: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    install: "apt-get install chromium, or set CHROMIUM to its path",
  },
  curl: { names: ["curl"], install: "apt-get install curl" },
  git: { names: ["git"], install: "apt-get install git" },
  openssl: { names: ["openssl"], install: "apt-get install openssl" },
  prlimit: { names: ["prlimit"], install: "apt-get install util-linux" },
  bubblewrap: { names: ["bwrap"], install: "apt-get install bubblewrap" },
  Python: { names: ["python3"], install: "apt-get install python3" },
  PostgreSQL: { names: ["postgres"], install: "apt-get install postgresql" },
  pg_dump: { names: ["pg_dump"], install: "apt-get install postgresql" },
  MariaDB: { names: ["mariadbd"], install: "apt-get install mariadb-server" },
  Redis: { names: ["redis-server"], install: "apt-get install redis-server" },
  MongoDB: { names: ["mongod"], install: "install conda-forge's mongodb, and put mongod on PATH" },
  nginx: { names: ["nginx"], install: "apt-get install nginx" },
  bash: { names: ["bash"], install: "apt-get install bash" },
};

export function findProgram(program) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...SERVER_FOLDERS];
  const candidates = PROGRAMS[program].names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [process.env[program.toUpperCase()] ?? "", ...candidates].find(existsSync);
}

/** Why a test that needs `programs` has to be skipped, if it does. In CI that is a failure. */
export function missing(...programs) {
  const absent = programs.find((program) => !findProgram(program));
  const reason = absent && `${absent} is not installed: ${PROGRAMS[absent].install}`;
  if (reason && process.env.CI === "true") throw new Error(reason);
  if (reason) console.warn(`Skipped, because ${reason}`);
  return reason;
}
