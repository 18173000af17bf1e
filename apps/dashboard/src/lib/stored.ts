// A browser may refuse its storage, as some do for a saved file. What is chosen then lasts until the page is left.
type Area = "localStorage" | "sessionStorage";

export function readStored(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(`whetstone.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(area: Area, name: string, value?: string): void {
  try {
    if (value === undefined) window[area].removeItem(`whetstone.${name}`);
    else window[area].setItem(`whetstone.${name}`, value);
  } catch {}
}
