// Prints CI's closing line from vitest's JSON report and pytest's JUnit report. A failed build or check counts as a failure too.
import { existsSync, readFileSync } from "node:fs";

const [path = "", failedSteps = "0", pythonPath = ""] = process.argv.slice(2);
const report = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
const suite = existsSync(pythonPath) ? /<testsuite [^>]*>/.exec(readFileSync(pythonPath, "utf8"))?.[0] : undefined;
const python = (/** @type {string} */ count) => Number(suite?.match(` ${count}="(\\d+)"`)?.[1] ?? 0);

const pythonFailed = python("failures") + python("errors");
const passed = (report.numPassedTests ?? 0) + python("tests") - pythonFailed - python("skipped");
const failed = Math.max((report.numFailedTests ?? 0) + pythonFailed, Number(failedSteps));
const skipped = (report.numPendingTests ?? 0) + python("skipped");
console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
