import { hrefWith, useRoute } from "../lib/route.js";
import { Pager } from "./table.js";
import { Name } from "./text.js";

/** Under a list that runs from new to old, with its `cursor` in the address. */
export function OlderPager({ cursor }: { cursor?: string }) {
  const steps = [
    { label: "Newest", href: useRoute().query.has("cursor") && hrefWith({ cursor: undefined }) },
    { label: "Older", href: cursor && hrefWith({ cursor }) },
  ];
  return <Pager label="Pages" steps={steps} />;
}

/** Says that a list is filtered to one prompt by `name` in the address, and leads back to all. */
export function OnePrompt({ name }: { name: string }) {
  return (
    <>
      Only those of{" "}
      <strong>
        <Name>{name}</Name>
      </strong>
      . <a href={hrefWith({ name: undefined, cursor: undefined })}>Show all</a>
    </>
  );
}
