/** The lower and the upper end. */
export type Interval = readonly [number, number];

/** A statistic, or the reason why these data have none. */
export type Statistic<T> = ({ readonly defined: true } & T) | { readonly defined: false; readonly reason: string };
