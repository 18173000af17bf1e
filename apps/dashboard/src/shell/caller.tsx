import type { ApiCaller } from "@x/client";
import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { Card } from "../ui/layout.js";
import { Empty } from "../ui/states.js";

export const CallerContext = createContext<ApiCaller>({ scopes: [], keysRequired: true, model: "" });

/** What the key may do, and the server's model. Offer no action unless `isAdmin`. */
export function useCaller(): ApiCaller & { readonly isAdmin: boolean } {
  const caller = useContext(CallerContext);
  return { ...caller, isAdmin: caller.scopes.includes("admin") };
}

/** Shows its children to an admin, and to others why not. @param to What is barred, as in "see a run's rows". */
export function AdminOnly({ to, children }: { to: string; children: ComponentChildren }) {
  return useCaller().isAdmin ? children : <NeedsScope scope="admin" to={to} />;
}

export function NeedsScope({ scope, to }: { scope: "read" | "admin"; to: string }) {
  return (
    <Card>
      <Empty icon="lock" title={`Your key may not ${to}`} command={`whetstone keys create NAME --scope ${scope}`}>
        That needs the “{scope}” scope. Ask whoever runs this server for such a key, then sign out and sign in with it.
      </Empty>
    </Card>
  );
}
