import { hashOf, type Model, type ModelRequest, seededRandom } from "@x/core";

/** Rows of a made-up labelling task. The text names its row, so that a simulated model can look the answer up. */
export function labelledRows(count: number, from = 0): { text: string; expected: string }[] {
  return Array.from({ length: count }, (_, at) => ({ text: `message <${from + at}>`, expected: labelOf(from + at) }));
}

export function labelOf(row: number): string {
  return ["red", "green", "blue"][row % 3] as string;
}

/** The row that a request asks about, or `undefined` where it asks for a new prompt. */
export function rowAskedAbout({ messages }: Pick<ModelRequest, "messages">): number | undefined {
  const content = messages.at(-1)?.content ?? "";
  const row = content.length < 200 ? /<(\d+)>/.exec(content)?.[1] : undefined;
  return row === undefined ? undefined : Number(row);
}

/** A simulated model that is right where `isRight` says so. Asked for a new prompt, it makes one up. */
export function simulatedModel(name: string, isRight: (row: number, request: ModelRequest) => boolean): Model {
  return {
    id: `simulated:${name}`,
    async generate(request) {
      const row = rowAskedAbout(request);
      if (row === undefined) return { text: `Name the colour, way ${hashOf([name, request]).slice(0, 6)}.` };
      return { text: isRight(row, request) ? labelOf(row) : "unsure" };
    },
  };
}

/** A simulated model that guesses afresh for every prompt and row, so that no prompt is truly better than another. */
export function guessingModel(seed: number): Model {
  return simulatedModel(
    `guess-${seed}`,
    (_, request) => seededRandom(JSON.stringify([seed, request.messages]))() < 0.5,
  );
}

/** A simulated model on which any change to a one-message prompt fixes 20% of rows and breaks 5%, each drawn at random. */
export function improvableModel(seed: number): Model {
  return simulatedModel(`improvable-${seed}`, (row, { messages }) => {
    const draw = seededRandom(`${seed}:${row}`)();
    if (draw < 0.25) return draw < 0.2 === messages.length > 1;
    return draw < 0.75;
  });
}

export const simulatedPrompt = { template: "Say which colour this message is about.\n\nMessage: {{text}}" };
