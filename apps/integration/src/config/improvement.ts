import { limits } from "@x/core";
import * as z from "zod";

const share = z.number().min(0).max(1);
const dollars = z.number().positive();
const names = z.array(z.string().min(1).max(limits.nameLength)).max(1000).default([]);

export const improvementConfig = z.strictObject({
  enabled: z.boolean().default(false),
  approval: z.enum(["person", "automatic"]).default("person"),
  minExecutions: z.int().min(1).max(limits.dataRows).default(100),
  minSuccess: share.default(0.8),
  minLift: share.default(0.05),
  cooldownHours: z.number().min(0).max(87_600).default(24),
  windowDays: z.number().positive().max(3650).default(30),
  maxRows: z.int().min(1).max(limits.dataRows).default(2000),
  maxUserShare: share.positive().default(0.1),
  trustedUsers: names,
  trustAnonymous: z.boolean().default(false),
  shareFeedback: names,
  by: names,
  scorer: z.string().min(1).max(limits.promptDetailsLength).optional(),
  scorers: z
    .record(
      z.string().min(1).max(limits.nameLength),
      z.array(z.string().min(1).max(limits.promptDetailsLength)).min(1).max(50),
    )
    .default({}),
  optimizer: z.string().min(1).max(1000).default("auto"),
  callsPerRun: z.int().min(1).default(1000),
  callsPerDay: z.int().min(0).default(5000),
  costPerRun: dollars.optional(),
  costPerDay: dollars.optional(),
});
