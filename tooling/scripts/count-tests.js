// Prints CI's closing line from vitest's JSON report and any JUnit reports. A failed build or check counts as a failure too.
import { existsSync, readFileSync } from "node:fs";

const [path = "", failedSteps = "0", ...junitPaths] = process.argv.slice(2);
const report = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
const suites = junitPaths
  .filter(existsSync)
  .flatMap((each) => readFileSync(each, "utf8").match(/<testsuite [^>]*>/g) ?? []);
const junit = (/** @type {string} */ count) =>
  suites.reduce((sum, suite) => sum + Number(suite.match(` ${count}="(\\d+)"`)?.[1] ?? 0), 0);

const junitFailed = junit("failures") + junit("errors");
const passed = (report.numPassedTests ?? 0) + junit("tests") - junitFailed - junit("skipped");
const failed = Math.max((report.numFailedTests ?? 0) + junitFailed, Number(failedSteps));
const skipped = (report.numPendingTests ?? 0) + junit("skipped");
console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
