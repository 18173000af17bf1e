import { useAction } from "../lib/use-action.js";
import { Field, submitted } from "../ui/form.js";
import { Card, Page } from "../ui/layout.js";
import { Failure, Notice } from "../ui/states.js";

interface SignInProps {
  /** The key in use was turned away. */
  readonly expired: boolean;
  readonly onSignIn: (key: string, remember: boolean) => Promise<void>;
}

export function SignIn({ expired, onSignIn }: SignInProps) {
  const action = useAction(onSignIn);
  return (
    <div class="narrow">
      <Page title="Sign in" lead="This server needs a key.">
        <Card>
          <form class="stack" onSubmit={submitted(({ key = "", remember }) => action.run(key.trim(), !!remember))}>
            {expired && action.error === undefined && (
              <Notice tone="warn">The server asks for a new key. Yours may have been revoked.</Notice>
            )}
            <Field label="Key">
              {(field) => (
                <input
                  {...field}
                  name="key"
                  type="password"
                  required
                  placeholder="wsk_…"
                  autocomplete="current-password"
                />
              )}
            </Field>
            <label class="check">
              <input type="checkbox" name="remember" /> Stay signed in on this device
            </label>
            <Failure error={action.error} />
            <button type="submit" class="button primary" aria-busy={action.busy}>
              Sign in
            </button>
          </form>
        </Card>
        <p class="muted small">
          No key? Whoever runs this server can make one:
          <code class="command">whetstone keys create NAME --scope admin</code>
        </p>
      </Page>
    </div>
  );
}
