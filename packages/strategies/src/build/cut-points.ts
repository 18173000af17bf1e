const fenceLine = /^([\s>]*(?:[-*+] +|\d+[.)] +)?)(`{3,}|~{3,})(.*)$/s;

/**
 * The lengths, in rising order, to which a text may be cut: the ends of paragraphs. None lies inside a fenced, indented
 * or `<pre>` block of code, and a block that is never closed runs to the end.
 */
export function cutPoints(text: string): number[] {
  const points: number[] = [];
  let fence: { marks: string; indent: number } | undefined;
  let inPre = false;
  let [offset, lastEnd, afterBlank] = [0, 0, false];
  for (const line of text.split("\n")) {
    const isBlank = line.trim() === "";
    if (afterBlank && lastEnd > 0 && !fence && !inPre && /^\S/.test(line)) points.push(lastEnd);
    const [, lead = "", marks, rest = ""] = fenceLine.exec(line) ?? [];
    if (fence) {
      const isBare = rest.trim() === "" && !/[^\s>]/.test(lead);
      if (marks?.startsWith(fence.marks) && isBare && lead.length <= fence.indent + 3) fence = undefined;
    } else if (marks && !(marks.startsWith("`") && rest.includes("`"))) fence = { marks, indent: lead.length };
    else for (const [tag] of line.matchAll(/<\/?pre\b/gi)) inPre = tag[1] !== "/";
    if (!isBlank) lastEnd = offset + line.length;
    afterBlank = isBlank;
    offset += line.length + 1;
  }
  return points;
}
