// Loaded into a measured process with --import: reports what the process used, on descriptor 3.
import { writeSync } from "node:fs";

process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));
