import { asText } from "@x/core";
import type { Row } from "../row.js";

/** One line of at most `length` characters, with nothing that hides or reorders the text around it. */
export function excerpt(text: string, length: number): string {
  const line = [
    ...text
      .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
      .trim()
      .slice(0, 2 * length + 2),
  ];
  return line.length > length ? `${line.slice(0, length - 1).join("")}…` : line.join("");
}

export function inputText({ input }: Row): string {
  return Object.values(input)
    .map((value) => asText(value))
    .join(" / ");
}
