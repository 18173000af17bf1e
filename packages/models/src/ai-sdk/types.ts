/** What the AI SDK's language and embedding models have in common. */
export interface AiSdkObject {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
}

/** A language model of any AI SDK provider. It is typed loosely, so that the provider's version need not be ours. */
export interface AiSdkModel extends AiSdkObject {
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}
