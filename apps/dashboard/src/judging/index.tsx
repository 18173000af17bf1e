import "./judging.css";
import { blindTestHref } from "../lib/links.js";
import { NeedsScope, useCaller } from "../shell/caller.js";
import { Page } from "../ui/layout.js";
import { TestList } from "./list.js";
import { NewTest } from "./new-test.js";
import { TestPage } from "./test-page.js";

export function Judging({ path: [id] }: { path: readonly string[] }) {
  const { isAdmin } = useCaller();
  if (id === undefined) return <TestList />;
  if (!isAdmin) {
    return (
      <Page title="Blind test" back={{ href: blindTestHref(), label: "Judging" }}>
        <NeedsScope scope="admin" to="judge answers" />
      </Page>
    );
  }
  return id === "new" ? <NewTest /> : <TestPage key={id} id={id} />;
}
