// Edits that hold an answer to what the training rows' answers are like, for a model that enforces it.

import { definePrompt, type JsonSchema, type Prompt } from "@x/core";
import { isObject, type Row, type RowResult, structureOf } from "@x/evaluator";
import { mean } from "@x/stats";
import { labelsBeside, listableLabels } from "./labels.js";
import { wordingOf } from "./sections.js";

const isFree = ({ tools, outputSchema, strategy }: Prompt) => !tools && !outputSchema && !strategy;

/** `undefined` where the task has no labels. Those that only the prompt names stay possible. */
export function withLabels(prompt: Prompt, train: readonly Row[]): Prompt | undefined {
  const stated = wordingOf(prompt);
  const known = isFree(prompt) ? listableLabels(train, stated) : undefined;
  const labels =
    known && [...new Set([...known, ...labelsBeside(known, stated), ...(prompt.settings?.labels ?? [])])].sort();
  return labels && definePrompt({ ...prompt, settings: { ...prompt.settings, labels } });
}

/** Takes away the model's own leaning to each label, as `results` show it. */
export function calibrated(prompt: Prompt, results: readonly RowResult[], train: readonly Row[]): Prompt {
  const { labels = [] } = prompt.settings ?? {};
  const scored = results.flatMap(({ labelScores = {} }) =>
    labels.every((label) => Object.hasOwn(labelScores, label)) ? [labelScores] : [],
  );
  if (scored.length === 0) return prompt;
  const shareOf = (label: string) =>
    (1 + train.filter(({ expected }) => expected === label).length) / (labels.length + train.length);
  const biasOf = (label: string) => Math.log(shareOf(label)) - mean(scored.map((scores) => scores[label] as number));
  const labelBias = Object.fromEntries(labels.map((label) => [label, Math.round(10 * biasOf(label)) / 10]));
  return definePrompt({ ...prompt, settings: { ...prompt.settings, labelBias } });
}

/** `undefined` unless every answer is an object. No field is drawn from what a user wrote. */
export function withSchema(prompt: Prompt, train: readonly Row[]): Prompt | undefined {
  const answers = train.filter(({ fromUser }) => !fromUser).map(({ expected = "" }) => structureOf(expected));
  const fits = isFree(prompt) && !prompt.settings?.labels && answers.length > 0 && answers.every(isObject);
  const outputSchema = fits && schemaOf(answers);
  return outputSchema ? definePrompt({ ...prompt, outputSchema }) : undefined;
}

/** Beyond this many, an object's keys are data, such as names or dates. */
const mostFields = 50;

function schemaOf(values: readonly unknown[]): JsonSchema {
  const types = [
    ...new Set(values.map((value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value))),
  ];
  const [objects, items] = [values.filter(isObject), values.filter(Array.isArray).flat()];
  const names = [...new Set(objects.flatMap(Object.keys))];
  const valuesOf = (name: string) => objects.filter((each) => Object.hasOwn(each, name)).map((each) => each[name]);
  // A held answer gives a required field before all later ones, which must not forbid an order that the examples show.
  const keepsPlace = (name: string, at: number) =>
    objects.map(Object.keys).every((keys) => keys.slice(0, keys.indexOf(name)).every((key) => names.indexOf(key) < at));
  return {
    type: types.length === 1 ? types[0] : types,
    ...(items.length > 0 && { items: schemaOf(items) }),
    ...(names.length > 0 &&
      names.length <= mostFields && {
        properties: Object.fromEntries(names.map((name) => [name, schemaOf(valuesOf(name))])),
        required: names.filter((name, at) => valuesOf(name).length === objects.length && keepsPlace(name, at)),
      }),
  };
}
