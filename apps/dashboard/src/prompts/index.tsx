import "./prompts.css";
import { useRoute } from "../lib/route.js";
import { PromptList } from "./list.js";
import { NewPrompt } from "./new-prompt.js";
import { PromptPage } from "./prompt-page.js";

export function Prompts({ path: [name] }: { path: readonly string[] }) {
  // Not a segment, since a prompt may be named "new".
  const isNew = useRoute().query.has("new");
  if (name !== undefined) return <PromptPage key={name} name={name} />;
  return isNew ? <NewPrompt /> : <PromptList />;
}
