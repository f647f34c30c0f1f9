/** The transport through sermo-web. Every address is relative to the page, which may be under a path prefix. */

import {
  Failure,
  type EventQuery,
  type FailureKind,
  type Listener,
  type SeriesQuery,
  type Target,
  type Transport,
} from "./transport";
import type {
  Blocker,
  Changes,
  EventPage,
  Explanation,
  Identity,
  Insistence,
  InventoryKind,
  Item,
  Lock,
  MetricSeries,
  Mount,
  MountAction,
  Notifier,
  Outcome,
  ServiceAction,
  ServiceDetail,
  SessionList,
  SlaSeries,
  Timestamp,
  UserSession,
  WatchAction,
} from "./types";

const READ_TIMEOUT_MS = 15_000;
const SEARCH_TIMEOUT_MS = 120_000;
const RECONNECT_MS = 5_000;
const REFUSED = 409;

const FAILURES: Record<number, FailureKind> = {
  401: "unauthenticated",
  403: "denied",
  404: "not-found",
  412: "outdated",
  428: "outdated",
  429: "busy",
  502: "unreachable",
  503: "unreachable",
  504: "unreachable",
};

const INVENTORIES: Record<InventoryKind, string> = {
  services: "catalog",
  apps: "applications",
  libs: "libraries",
};

type Query = Record<string, string | number | boolean | undefined>;

/** Not against the document's own address: fetch() refuses one that has a password in it. */
function address(path: string[], query: Query = {}): URL {
  const url = new URL(
    ["api", ...path].map(encodeURIComponent).join("/"),
    location.origin + location.pathname,
  );
  for (const [key, value] of Object.entries(query)) {
    if (value) url.searchParams.set(key, value === true ? "1" : String(value));
  }
  return url;
}

function targetPath(target: Target): string[] {
  return [target.kind === "service" ? "services" : "watches", target.name];
}

function withSince({ seconds, ...rest }: SeriesQuery | EventQuery): Query {
  return { ...rest, since: seconds && `${seconds}s` };
}

async function request<T>(url: URL, options: RequestInit): Promise<T> {
  const response = await fetch(url, { cache: "no-store", ...options }).catch(() => {
    throw new Failure("unreachable", "The server does not answer.");
  });
  const body: unknown = await response.json().catch(() => undefined);
  if (body && (response.ok || response.status === REFUSED)) return body as T;

  const message = (body as Partial<Outcome> | undefined)?.message;
  throw new Failure(
    FAILURES[response.status] ?? "failed",
    message ?? `The server's answer (HTTP ${response.status}) cannot be read.`,
  );
}

function get<T>(path: string[], query?: Query, timeout = READ_TIMEOUT_MS): Promise<T> {
  return request(address(path, query), { signal: AbortSignal.timeout(timeout) });
}

export class HttpTransport implements Transport {
  readonly signIn = { href: "login" };

  /** Of the configuration that the page shows. */
  private generation = 0;

  subscribe(listener: Listener): () => void {
    let source: EventSource;
    let timer: number | undefined;

    const connect = () => {
      source = new EventSource(address(["stream"]));
      source.addEventListener("open", () => listener.streaming(true));
      source.addEventListener("change", () => listener.changed());
      source.addEventListener("error", () => {
        // The browser would try again after a lost connection, but not after a proxy's error page.
        source.close();
        timer = window.setTimeout(connect, RECONNECT_MS);
        listener.streaming(false);
      });
    };
    connect();
    return () => {
      clearTimeout(timer);
      source.close();
    };
  }

  identity(): Promise<Identity> {
    return get(["whoami"]);
  }

  async changes(cursor: string): Promise<Changes> {
    const changes = await get<Changes>(["changes"], { cursor });
    this.generation = changes.daemon.generation;
    return changes;
  }

  service(name: string): Promise<ServiceDetail> {
    return get(["services", name]);
  }

  sla(target: Target, query: SeriesQuery): Promise<SlaSeries> {
    return get([...targetPath(target), "sla"], withSince(query));
  }

  metrics(target: Target | "daemon", query: SeriesQuery): Promise<MetricSeries> {
    const path = target === "daemon" ? ["daemon", "metrics", "series"] : [...targetPath(target), "metrics"];
    return get(path, withSince(query));
  }

  events(query: EventQuery): Promise<EventPage> {
    return get(["events"], withSince(query));
  }

  notifiers(): Promise<Notifier[]> {
    return get(["notifiers"]);
  }

  locks(): Promise<Lock[]> {
    return get(["locks"]);
  }

  mounts(): Promise<Mount[]> {
    return get(["mounts"]);
  }

  blockers(mount: string): Promise<Blocker[]> {
    return get(["mounts", mount, "blockers"], {}, SEARCH_TIMEOUT_MS);
  }

  sessions(): Promise<SessionList> {
    return get(["sessions"]);
  }

  inventory(kind: InventoryKind): Promise<Item[]> {
    return get([INVENTORIES[kind]], {}, SEARCH_TIMEOUT_MS);
  }

  explain(service: string): Promise<Explanation> {
    return this.post(["services", service, "explain"]);
  }

  preflight(service: string): Promise<Outcome> {
    return this.post(["services", service, "preflight"]);
  }

  actOnService(name: string, action: ServiceAction, options?: { cascade: boolean }): Promise<Outcome> {
    return this.post(["services", name, action], { no_cascade: options?.cascade === false });
  }

  actOnWatch(name: string, action: WatchAction, confirmation?: string): Promise<Outcome> {
    return this.post(["watches", name, action], {}, confirmation ? { "X-Sermo-Confirm": confirmation } : {});
  }

  runButton(service: string, name: string): Promise<Outcome> {
    return this.post(["services", service, "button", name]);
  }

  closeSession(closed: UserSession): Promise<Outcome> {
    const { service, kind, pid, start_ticks, terminal, check = "", session, user, identity } = closed;
    if (kind === "ssh")
      return this.post(["services", service, "sessions", String(pid), "close"], { start_ticks, terminal });
    const path = ["services", service, "terminal-sessions", check];
    if (closed.empty) return this.post([...path, "close-empty"]);
    return this.post([...path, "close"], { multiplexer: kind, session, user, identity });
  }

  actOnMount(name: string, action: MountAction, ways?: Insistence): Promise<Outcome> {
    return this.post(["mounts", name, action], ways);
  }

  releaseLock(service: string, name: string): Promise<Outcome> {
    return this.post(["locks", service, "release"], { name });
  }

  testNotifier(name: string): Promise<Outcome> {
    return this.post(["notifiers", name, "test"]);
  }

  clearEvents(before?: Timestamp): Promise<Outcome> {
    return this.post(["events", "clear"], { before });
  }

  compact(before?: Timestamp): Promise<Outcome> {
    return this.post(["state", "compact"], { before });
  }

  setPanic(on: boolean): Promise<Outcome> {
    return this.post(["panic", on ? "on" : "off"]);
  }

  reload(): Promise<Outcome> {
    return this.post(["reload"]);
  }

  /** Without a timeout: an operation takes as long as the unit does. */
  private post<T>(path: string[], query?: Query, headers: Record<string, string> = {}): Promise<T> {
    return request(address(path, query), {
      method: "POST",
      headers: { "X-Sermo-Csrf": "1", "X-Sermo-Generation": String(this.generation), ...headers },
    });
  }
}
