export { type Server, startServer } from "./server.js";
export type { ServerLimits, ServerOptions } from "./services.js";
