const mask = "***";
const urls = /\b([a-z][a-z\d+.-]{1,30}:\/\/|postgres(?:ql)?:\/*)(\S*[^\s"'.,:)])/gi;
/** The other way to write a database's address: `host=db password=secret`. */
const passwordSetting = /(password=)(?:'[^']*'|[^\s&]*[^\s&"'])/gi;

/** Hides the passwords and keys of every URL in a text. One after a mistyped flag is quoted like any other argument. */
export function withoutSecrets(text: string): string {
  return text.replace(urls, (_, scheme, rest) => scheme + hide(scheme, rest)).replace(passwordSetting, `$1${mask}`);
}

function hide(scheme: string, rest: string): string {
  if (/^file:/i.test(scheme)) return rest;
  // Where a prompt's name was expected, a message quotes only what stands before the "@".
  const [, user] = /^([^/:@[]*):(?!\d+$)[^/@]+$/.exec(rest) ?? [];
  if (user !== undefined) return `${user}:${mask}`;
  // A database's user and parameters are no secrets. On the web, the user or any part of the query may be a key.
  if (!/^https?:/i.test(scheme)) return rest.replace(/^([^:@]*:)(?!PASSWORD@).*@/, `$1${mask}@`);
  const [address = "", ...query] = rest.replace(/^(?:[^/?]*|[^/?:]*:(?!\d+[/?]).*)@/, `${mask}@`).split("?");
  const path = address.replace(/\/(?:sk-|AIza)[^/]{6,}/g, `/${mask}`);
  if (query.length === 0) return path;
  const parameters = query.join("?").split("&");
  const hidden = parameters.map((each) =>
    each.startsWith("api-version=") ? each : `${/^[\w-]+=(?=[^=])/.exec(each) ?? ""}${mask}`,
  );
  return `${path}?${hidden.join("&")}`;
}
