import { maxHeaderSize, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { ErrorCode } from "@x/core";

const causes: Record<string, [status: number, code: ErrorCode, message: string]> = {
  HPE_HEADER_OVERFLOW: [431, "LIMIT_EXCEEDED", `A request's URL and headers may be at most ${maxHeaderSize} bytes.`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, "REQUEST_TIMEOUT", "The request arrived too slowly."],
};

/** Answers what never became a request. Node's own answer has no body, where every other error has one. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Duplex): void {
  const [status, code, message] = causes[error.code ?? ""] ?? [400, "INVALID_ARGUMENT", "This is not valid HTTP."];
  const body = JSON.stringify({ error: { code, message } });
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  const isAnswering = (socket as { _httpMessage?: ServerResponse })._httpMessage?.headersSent;
  if (socket.writable && !isAnswering) socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  socket.destroy();
}
