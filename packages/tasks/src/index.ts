export { loadExport } from "./load-module.js";
export { createUserCode, type Program, type ProgramInput, type TaskSource, type UserCode } from "./user-code.js";
