// What runs in Node. The rest of this folder is bundled for browsers.

export { wordPieces } from "./lib/word-diff.js";
export { type DashboardFile, dashboardFiles } from "./node/files.js";
export { reportPage } from "./node/report-page.js";
