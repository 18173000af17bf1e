import { get, send } from "../lib/api.js";
import { promptHref } from "../lib/links.js";
import { go, href } from "../lib/route.js";
import { useAction } from "../lib/use-action.js";
import { useDraft } from "../lib/use-draft.js";
import { AdminOnly } from "../shell/caller.js";
import { Field, submitted } from "../ui/form.js";
import { Card, Page } from "../ui/layout.js";
import { Failure } from "../ui/states.js";
import { useWarnings } from "./edit/use-warnings.js";

const blank = { name: "", description: "", system: "", template: "" };

export function NewPrompt() {
  const [draft = blank, setDraft] = useDraft<typeof blank>("localStorage", "new-prompt");
  const prompt = { system: draft.system.trim() ? draft.system : undefined, template: draft.template };
  const warnings = useWarnings(prompt);
  const create = useAction(async () => {
    const name = draft.name.trim().normalize("NFC");
    // A commit to a name in use would add a version to that prompt.
    const { items } = await get(["prompts"], { prefix: name, limit: 1 });
    if (items[0]?.name === name) throw { problem: "A prompt has this name already.", hint: "Choose another." };
    if (!(await warnings.passes())) return;
    const description = draft.description.trim() || undefined;
    await send("POST", ["prompts", name, "versions"], { prompt, description, message: "First version" });
    go(promptHref(name), { replace: true });
    setDraft(undefined);
  });
  const bound = (key: keyof typeof blank) => ({
    dir: "auto" as const,
    value: draft[key],
    onInput: (event: { currentTarget: { value: string } }) => setDraft({ ...draft, [key]: event.currentTarget.value }),
  });
  return (
    <div class="prompt-form">
      <Page title="New prompt" back={{ href: href(["prompts"]), label: "Prompts" }}>
        <AdminOnly to="write a prompt">
          <Card>
            <form class="stack" onSubmit={submitted(create.run)}>
              <div class="fields">
                <Field label="Name" hint="Applications ask for it by this name.">
                  {(field) => <input {...field} {...bound("name")} required placeholder="support/triage" />}
                </Field>
                <Field label="Description (optional)">
                  {(field) => <input {...field} {...bound("description")} />}
                </Field>
              </div>
              <Field label="System message (optional)" hint="Instructions that stay the same for every request.">
                {(field) => <textarea {...field} {...bound("system")} class="mono grows" rows={4} />}
              </Field>
              <Field label="User message" hint="Write {{name}} where a value goes, as in: Route this ticket: {{text}}">
                {(field) => <textarea {...field} {...bound("template")} class="mono grows" rows={4} required />}
              </Field>
              {warnings.notice}
              <Failure error={create.error} />
              <div class="row end">
                <button type="submit" class="button primary" aria-busy={create.busy}>
                  {warnings.isWarned ? "Create it anyway" : "Create prompt"}
                </button>
              </div>
            </form>
          </Card>
        </AdminOnly>
      </Page>
    </div>
  );
}
