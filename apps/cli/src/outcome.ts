/** What a command has to say. `--json` prints `json`; otherwise `text` is printed. */
export interface Outcome {
  readonly json: object;
  readonly text: string;
  /** Why the exit code is 1 although there is a result. */
  readonly failure?: string;
  /** For a command that goes on after it has spoken, as a server does: its exit code, once it has ended. */
  readonly ended?: Promise<number>;
}
