import * as z from "zod";

export const servingConfig = z.strictObject({
  refreshSeconds: z.number().min(0).default(5),
});

export const screeningConfig = z.strictObject({});

export const recordingConfig = z.strictObject({});
