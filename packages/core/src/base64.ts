const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A text's UTF-8 bytes in the base64 of URLs, without padding. */
export function toBase64Url(text: string): string {
  const digits = btoa(String.fromCharCode(...encoder.encode(text)));
  return digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Reads either alphabet of base64 as UTF-8 text. A last digit that makes no whole byte is left out. */
export function fromBase64(given: string): string {
  const digits = given.replaceAll("-", "+").replaceAll("_", "/").replaceAll("=", "");
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return decoder.decode(bytes);
}
