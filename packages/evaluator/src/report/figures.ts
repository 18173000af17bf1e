export const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

export const points = (lift: number) => `${lift < 0 ? "-" : "+"}${Math.abs(lift * 100).toFixed(1)}`;
