// The types of requests and replies, read from the server's own declarations. No code of the server is bundled.
import type { Endpoint } from "../../../server/src/routes/index.js";

type Segment<Text> = Text extends `{${string}}` ? string | number : Text;
type Segments<Text> = Text extends `${infer First}/${infer Rest}`
  ? [Segment<First>, ...Segments<Rest>]
  : [Segment<Text>];
type PathIn<Each> = Each extends { path: `/v1/${infer Rest}` } ? Readonly<Segments<Rest>> : never;

export type Method = Endpoint["method"];

/** The segments after `/v1`, not yet encoded: `["prompts", name, "versions"]`. */
export type Path<M extends Method> = PathIn<Extract<Endpoint, { method: M }>>;

type Matching<Each, P> = Each extends unknown ? (P extends PathIn<Each> ? Each : never) : never;

export type At<M extends Method, P> = Matching<Extract<Endpoint, { method: M }>, P>;

export type ItemOf<Page> = Page extends { readonly items: readonly (infer Item)[] } ? Item : never;
