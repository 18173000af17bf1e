const months = "january february march april may june july august september october november december".split(" ");

const iso = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/;
const dayFirst = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})/;
const monthFirst = /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})/;
const dotted = /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})/;
const eitherWay = /^(?<first>\d\d?)[/-](?<second>\d\d?)[/-](?<year>\d{4})/;
const time = /^(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|([+-])(\d\d):?(\d\d))?$/;

/**
 * The moment that a whole text in lower case names, in milliseconds. A time with no zone is in UTC.
 * `01/02/2026` names none, since it could be either of two days.
 */
export function momentOf(text: string): number | undefined {
  if (text.length < 8 || text.length > 48) return undefined;
  const plain = text.replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, "");
  const match = [iso, dayFirst, monthFirst, dotted, eitherWay].map((form) => form.exec(plain)).find(Boolean);
  if (!match?.groups) return undefined;
  const [low = 0, high = 0] = [Number(match.groups.first), Number(match.groups.second)].sort((a, b) => a - b);
  if (low !== high && high <= 12) return undefined;
  const { year, month = String(low), day = high } = match.groups;
  const index = /\d/.test(month) ? Number(month) - 1 : months.findIndex((name) => name.startsWith(month));
  const date = new Date(Date.UTC(Number(year), index, Number(day)));
  if (date.getUTCMonth() !== index) return undefined;

  const rest = plain.slice(match[0].length);
  if (rest === "") return date.getTime();
  const [found, hours, minutes, seconds = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = time.exec(rest) ?? [];
  if (!found) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  const ahead = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return date.getTime() + ((hour * 60 + Number(minutes) - ahead) * 60 + Number(seconds)) * 1000;
}
