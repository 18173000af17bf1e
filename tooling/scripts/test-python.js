// Runs the Python client's tests in a virtual environment in .tools. Without Python it says so and passes,
// unless WHETSTONE_PYTHON_REPORT names a file for their JUnit report, as it does in CI.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const report = process.env.WHETSTONE_PYTHON_REPORT;
const venv = join(root, ".tools", "python-checks");
const python = join(venv, process.platform === "win32" ? "Scripts" : "bin", "python");

/** @type {(command: string, args: string[], stdio?: "inherit" | "ignore") => boolean} */
const works = (command, args, stdio = "inherit") => spawnSync(command, args, { cwd: root, stdio }).status === 0;

/** @returns {string | undefined} Why the tests cannot run. */
function prepare() {
  if (!works(python, ["-c", "import pip"], "ignore")) {
    const isRecent = ["-c", "import sys; sys.exit(sys.version_info < (3, 10))"];
    const found = ["python3", "python"].find((command) => works(command, isRecent, "ignore"));
    if (!found) return "Python 3.10 or later was not found";
    if (!works(found, ["-m", "venv", "--clear", venv])) return "Python could not make a virtual environment";
  }
  const install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
  return works(python, [...install, "-r", "apps/python/requirements-dev.txt"]) ? undefined : "pip failed";
}

const obstacle = prepare();
if (obstacle) {
  console.error(`The Python client's tests did not run: ${obstacle}.`);
  process.exit(report ? 1 : 0);
}
process.exit(works(python, ["-m", "pytest", "-q", "apps/python", ...(report ? [`--junitxml=${report}`] : [])]) ? 0 : 1);
