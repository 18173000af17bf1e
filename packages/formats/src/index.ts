export * from "./edge.js";
export { decodeText, withoutFence } from "./text.js";
