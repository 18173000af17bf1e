/** For what was measured. */
export const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** For what was set, such as a share or a confidence. */
export const plainPercent = (share: number) => `${Number((share * 100).toFixed(2))}%`;

export const points = (lift: number) => `${lift < 0 ? "-" : "+"}${Math.abs(lift * 100).toFixed(1)}`;

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
