import * as z from "zod";

export const rolloutConfig = z.strictObject({
  share: z.number().gt(0).lt(1).default(0.5),
});
