/** Failures are rarely random, so past a tenth of the rows the remaining ones are no fair sample. */
export function tooManyErrors({ errors, rows }: { errors: number; rows: number }): boolean {
  return errors > 0.1 * rows;
}
