export interface Mean {
  count: number;
  sum: number;
}

export const meanOf = ({ count, sum }: Mean): number | null => (count === 0 ? null : sum / count);
