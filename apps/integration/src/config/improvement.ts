import * as z from "zod";

export const improvementConfig = z.strictObject({
  enabled: z.boolean().default(false),
});
