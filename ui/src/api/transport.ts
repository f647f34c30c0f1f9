/** All that the page can ask. http.ts does it through sermo-web, and cockpit.ts on the system bus. */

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

export type FailureKind =
  | "unreachable"
  | "unauthenticated"
  | "denied"
  | "not-found"
  /** The configuration was reloaded since the page last looked. */
  | "outdated"
  | "busy"
  | "failed";

/** Every method rejects with this. An action that sermod refuses resolves, with `ok` false. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export interface Target {
  kind: "service" | "watch";
  name: string;
}

export interface SeriesQuery {
  seconds: number;
  check?: string;
  /** For availability, a band. For a service: latency, cpu, memory, io_read, io_write or fds. */
  metric?: string;
}

export interface EventQuery {
  limit?: number;
  before_id?: number;
  seconds?: number;
  service?: string;
  watch?: string;
  /** Those of the services that link this app. */
  app?: string;
  kind?: string;
  status?: string;
  only_errors?: boolean;
}

export interface Listener {
  /** Something has changed in sermod, or in who the user is. */
  changed(): void;
  /** Whether changes are being announced. While they are not, the page must poll. */
  streaming(isLive: boolean): void;
}

export interface Transport {
  /** How a guest becomes an administrator: by following a link, or by doing what the text says. */
  readonly signIn: { href: string } | { hint: string };

  /** Returns what ends the subscription. It reconnects by itself. */
  subscribe(listener: Listener): () => void;

  identity(): Promise<Identity>;
  /** Everything, if the cursor is "". */
  changes(cursor: string): Promise<Changes>;
  service(name: string): Promise<ServiceDetail>;
  sla(target: Target, query: SeriesQuery): Promise<SlaSeries>;
  metrics(target: Target | "daemon", query: SeriesQuery): Promise<MetricSeries>;
  events(query: EventQuery): Promise<EventPage>;
  notifiers(): Promise<Notifier[]>;
  locks(): Promise<Lock[]>;
  mounts(): Promise<Mount[]>;
  /** It looks at the open files of every process, so only an administrator may. */
  blockers(mount: string): Promise<Blocker[]>;
  sessions(): Promise<SessionList>;
  /** The installed entries. The first call can take half a minute. */
  inventory(kind: InventoryKind): Promise<Item[]>;

  /** What each gate would say to a restart. It runs the preflight checks, so only an administrator may. */
  explain(service: string): Promise<Explanation>;
  preflight(service: string): Promise<Outcome>;
  /** Resolves when the operation has ended. Its steps arrive through changes() meanwhile. */
  actOnService(name: string, action: ServiceAction, options?: { cascade: boolean }): Promise<Outcome>;
  actOnWatch(name: string, action: WatchAction, confirmation?: string): Promise<Outcome>;
  runButton(service: string, name: string): Promise<Outcome>;
  /** One from sessions(). sermod refuses if it is no longer that very session. */
  closeSession(session: UserSession): Promise<Outcome>;
  actOnMount(name: string, action: MountAction, ways?: Insistence): Promise<Outcome>;
  /** Only a stale or expired one. */
  releaseLock(service: string, name: string): Promise<Outcome>;
  testNotifier(name: string): Promise<Outcome>;
  clearEvents(before?: Timestamp): Promise<Outcome>;
  compact(before?: Timestamp): Promise<Outcome>;
  setPanic(on: boolean): Promise<Outcome>;
  reload(): Promise<Outcome>;
}
