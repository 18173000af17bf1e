// Prints CI's closing line from vitest's JSON report. A failed build or check counts as a failure too.
import { existsSync, readFileSync } from "node:fs";

const [path = "", failedSteps = "0"] = process.argv.slice(2);
const report = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
const failed = Math.max(report.numFailedTests ?? 0, Number(failedSteps));
const skipped = report.numPendingTests ? `, ${report.numPendingTests} skipped` : "";
console.log(`${report.numPassedTests ?? 0} passed, ${failed} failed${skipped}`);
