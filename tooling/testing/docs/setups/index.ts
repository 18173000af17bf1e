import { applications } from "./applications.js";
import { improving } from "./improving.js";
import { measuring } from "./measuring.js";
import { prompts } from "./prompts.js";
import { settings } from "./settings.js";
import { shipping } from "./shipping.js";

export const setups = { ...applications, ...improving, ...measuring, ...prompts, ...settings, ...shipping };
