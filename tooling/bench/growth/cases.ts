import { diffCases } from "./diffs.js";
import { readerCases } from "./readers.js";
import { scanCases, scorerCases } from "./scorers.js";

export const cases = [...readerCases, ...scorerCases, ...diffCases, ...scanCases];
