import { messageOf, personalData } from "@x/core";
import { createDetector } from "@x/injection";
import * as z from "zod";

const day = 86_400;

const servingConfig = z.strictObject({
  refreshSeconds: z.number().min(0).max(day).default(5),
  maxPrompts: z.int().min(1).max(100_000).default(1000),
  autoCommit: z.boolean().default(true),
});

// Recording is the default because the detector has false alarms, and a team should see its own before it refuses anyone.
const action = z.enum(["off", "record", "redact", "block"]).default("record");

const screeningConfig = z.strictObject({
  input: action,
  output: action,
  threshold: z.number().gt(0).max(1).default(0.5),
  trusted: z.array(z.string()).max(1000).default([]),
  patterns: z
    .array(z.strictObject({ name: z.string().max(100), pattern: z.string().max(1000), weight: z.number().optional() }))
    .max(100)
    .superRefine((customPatterns, context) => {
      try {
        createDetector({ customPatterns });
      } catch (error) {
        context.addIssue({ code: "custom", message: messageOf(error).replace(/\.$/, "") });
      }
    })
    .default([]),
});

const recordingConfig = z.strictObject({
  redact: z.array(z.enum(personalData)).default([]),
  flushSeconds: z.number().min(0).max(60).default(1),
  maxRecords: z.int().min(1).max(1_000_000).default(10_000),
  maxBytes: z
    .int()
    .min(1)
    .max(2 ** 30)
    .default(64 * 2 ** 20),
});

export const servingSchema = z.strictObject({
  serving: servingConfig.prefault({}),
  screening: screeningConfig.prefault({}),
  recording: recordingConfig.prefault({}),
});

export type ServingConfig = z.output<typeof servingSchema>;
