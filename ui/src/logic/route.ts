/** What the address says after its "#": /VIEW/NAME?KEY=VALUE. */

export type Params = Record<string, string | undefined>;

export interface Route {
  view: string;
  name?: string;
  params: Params;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function parseRoute(hash: string): Route {
  const [path = "", ...query] = hash.replace(/^#\/?/, "").split("?");
  const [view = "", name] = path.split("/").map(decode);
  const params = Object.fromEntries(new URLSearchParams(query.join("?")));
  return name ? { view, name, params } : { view, params };
}

/** Empty parameters are left out. */
export function href(view: string, name?: string, params: Params = {}): string {
  const path = name ? `${view}/${encodeURIComponent(name)}` : view;
  const query = Object.entries(params)
    .flatMap(([key, value]) => (value ? [`${encodeURIComponent(key)}=${encodeURIComponent(value)}`] : []))
    .join("&");
  return query ? `#/${path}?${query}` : `#/${path}`;
}
