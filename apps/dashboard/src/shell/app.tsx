import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, hasKey, signIn, signOut, whenSignedOut } from "../lib/api.js";
import { href, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Card, Page } from "../ui/layout.js";
import { Empty, Failure, Loaded } from "../ui/states.js";
import { CallerContext, NeedsScope } from "./caller.js";
import { Frame, focusContent } from "./frame.js";
import { type Section, sections } from "./sections.js";
import { SignIn } from "./sign-in.js";

// The second click of a double click would land on whatever the first has put in the button's place.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

export function App() {
  // The server marks the page when it needs a key, which spares a request that could only be refused.
  const locked = "keys" in document.documentElement.dataset && !hasKey();
  const [access, setAccess] = useState<"in" | "out" | "expired">(locked ? "out" : "in");
  useLayoutEffect(() => whenSignedOut(setAccess), []);
  if (access === "in") return <SignedIn />;
  const onSignIn = (key: string, remember: boolean) => signIn(key, remember).then(() => setAccess("in"));
  return (
    <Frame>
      <SignIn expired={access === "expired"} onSignIn={onSignIn} />
    </Frame>
  );
}

function SignedIn() {
  const caller = useLoad((signal) => get(["me"], {}, signal), []);
  const [first = sections[0].id, ...path] = useRoute().path;
  const section = sections.find(({ id }) => id === first);
  const place = href([first, ...path]);
  const last = useRef(place);
  useEffect(() => {
    if (last.current === place) return;
    last.current = place;
    scrollTo(0, 0);
    if (!document.querySelector("main")?.contains(document.activeElement)) focusContent();
  }, [place]);

  const navigation = (
    <nav class="sections" aria-label="Sections">
      {sections.map(({ id, label }) => (
        <a key={id} href={href([id])} aria-current={id === first ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
  const tools = hasKey() && (
    <>
      {caller.data?.scopes.includes("admin") === false && <span class="muted small">Limited key</span>}
      <button type="button" class="button quiet" onClick={signOut}>
        Sign out
      </button>
    </>
  );
  return (
    <Frame navigation={navigation} tools={tools}>
      <Loaded state={caller}>
        {(me) => (
          <CallerContext.Provider value={me}>
            {me.scopes.includes("read") ? (
              <Content key={first} section={section} path={path} />
            ) : (
              <Page title="No access">
                <NeedsScope scope="read" to="see the dashboard" />
              </Page>
            )}
          </CallerContext.Provider>
        )}
      </Loaded>
    </Frame>
  );
}

function Content({ section, path }: { section?: Section; path: readonly string[] }) {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  if (error) {
    return (
      <Page title="This page could not be shown">
        <Failure error={error} retry={() => location.reload()} />
      </Page>
    );
  }
  if (section) return <section.View path={path} />;
  return (
    <Page title="Not found">
      <Card>
        <Empty icon="search" title="There is no such page">
          Check the address, or go to <a href={href([sections[0].id])}>{sections[0].label}</a>.
        </Empty>
      </Card>
    </Page>
  );
}
