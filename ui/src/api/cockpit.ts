/** The transport inside Cockpit: sermod's bus methods, called as sermo-web's routes call them. */

import { MANAGER, MANAGER_PATH, type Method } from "./cockpit-link";
import * as outcomes from "./cockpit-outcomes";
import { hasFailed, LIMITED_ACCESS_HINT, Session } from "./cockpit-session";
import { fromDictionaries, fromDictionary, pathLabel, toDictionary, usecOf } from "./cockpit-values";
import type { EventQuery, Listener, SeriesQuery, Target, Transport } from "./transport";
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
  Process,
  SermoEvent,
  ServiceAction,
  ServiceDetail,
  SessionList,
  SlaSeries,
  Timestamp,
  UserSession,
  WatchAction,
} from "./types";

const USEC_PER_SECOND = 1e6;
const EVENTS_DEFAULT = 100;

const WATCH_METHODS = {
  probe: "Probe",
  expand: "Expand",
  "replication-start": "StartReplication",
  resume: "ResumeRebuild",
};

function onManager(name: string, signature = "", ...args: unknown[]): Method {
  return { path: MANAGER_PATH, iface: MANAGER, name, signature, args };
}

function onTarget(target: Target, name: string, signature = "", ...args: unknown[]): Method {
  const iface = `${MANAGER}.${target.kind === "service" ? "Service" : "Watch"}`;
  return { path: `${MANAGER_PATH}/${target.kind}/${pathLabel(target.name)}`, iface, name, signature, args };
}

function onService(service: string, name: string, signature = "", ...args: unknown[]): Method {
  return onTarget({ kind: "service", name: service }, name, signature, ...args);
}

function seriesOptions({ seconds, check, metric }: SeriesQuery): object {
  return toDictionary({
    since_usec: ["t", seconds * USEC_PER_SECOND],
    check: ["s", check],
    metric: ["s", metric],
  });
}

function beforeOption(before: Timestamp | undefined): object {
  return toDictionary({ before: ["t", usecOf(before)] });
}

function closeOf(closed: UserSession): Method {
  const { service, kind, pid, start_ticks, terminal, check, session, user, identity } = closed;
  const call = (name: string, options: Parameters<typeof toDictionary>[0]) =>
    onService(service, name, "a{sv}", toDictionary(options));

  if (kind === "ssh")
    return call("CloseSession", {
      pid: ["u", pid],
      start_ticks: ["t", start_ticks],
      terminal: ["s", terminal],
    });
  if (closed.empty) return call("CloseEmptyServer", { check: ["s", check] });
  return call("CloseTerminalSession", {
    check: ["s", check],
    multiplexer: ["s", kind],
    session: ["s", session],
    user: ["s", user],
    identity: ["s", identity],
  });
}

export class CockpitTransport implements Transport {
  readonly signIn = { hint: LIMITED_ACCESS_HINT };

  private readonly session = new Session();
  private daemonClockLeadMsec = 0;

  subscribe(listener: Listener): () => void {
    return this.session.subscribe(listener);
  }

  async identity(): Promise<Identity> {
    await this.session.knowsAccess;
    const { isAdmin } = this.session;
    return { role: isAdmin ? "admin" : "guest", can_act: isAdmin, auth: true };
  }

  async changes(cursor: string): Promise<Changes> {
    const changes = await this.one<Changes>(onManager("GetChanges", "s", cursor));
    this.daemonClockLeadMsec = Date.parse(changes.daemon.time) - Date.now();
    return changes;
  }

  async service(name: string): Promise<ServiceDetail> {
    const [detail, processes] = await Promise.all([
      this.one<ServiceDetail>(onService(name, "Describe")),
      this.many<Process>(onService(name, "GetProcesses")).then(
        (found) => ({ processes: found }),
        (error: unknown) => ({ processes: [], processes_error: (error as Error).message }),
      ),
    ]);
    return { ...detail, ...processes };
  }

  async sla(target: Target, query: SeriesQuery): Promise<SlaSeries> {
    const { series, ...rest } = await this.one<Omit<SlaSeries, "points"> & { series: SlaSeries["points"] }>(
      onTarget(target, "GetSlaSeries", "a{sv}", seriesOptions(query)),
    );
    return { ...rest, points: series };
  }

  metrics(target: Target | "daemon", query: SeriesQuery): Promise<MetricSeries> {
    const call = ["GetMetricSeries", "a{sv}", seriesOptions(query)] as const;
    return this.one(target === "daemon" ? onManager(...call) : onTarget(target, ...call));
  }

  async events(query: EventQuery): Promise<EventPage> {
    const events = await this.findEvents(query);
    const last = events.at(-1);
    // sermod cuts a heavy reply short, so only an empty one shows that there are no more.
    const older = last ? await this.findEvents({ ...query, limit: 1, before_id: last.id }) : [];
    return last && older.length > 0
      ? { events, has_more: true, next_before_id: last.id }
      : { events, has_more: false };
  }

  notifiers(): Promise<Notifier[]> {
    return this.many(onManager("ListNotifiers"));
  }

  locks(): Promise<Lock[]> {
    return this.many(onManager("ListLocks"));
  }

  mounts(): Promise<Mount[]> {
    return this.many(onManager("ListMounts"));
  }

  blockers(mount: string): Promise<Blocker[]> {
    return this.many(onTarget({ kind: "watch", name: mount }, "GetBlockers"));
  }

  sessions(): Promise<SessionList> {
    return this.one(onManager("GetSessions"));
  }

  inventory(kind: InventoryKind): Promise<Item[]> {
    return this.many(onManager("GetInventory", "s", kind));
  }

  async explain(service: string): Promise<Explanation> {
    const [state, reasons, gates] = await this.session.read(onService(service, "Explain"));
    return { state, reasons, gates: fromDictionaries(gates) } as Explanation;
  }

  preflight(service: string): Promise<Outcome> {
    return this.act(onService(service, "Preflight"), outcomes.ofPreflight);
  }

  actOnService(name: string, action: ServiceAction, options?: { cascade: boolean }): Promise<Outcome> {
    if (action === "monitor" || action === "unmonitor")
      return this.setMonitored({ kind: "service", name }, action);
    const method = action.charAt(0).toUpperCase() + action.slice(1);
    const cascades = action === "start" || action === "stop" || action === "restart";
    const given = toDictionary({
      cascade: ["b", cascades ? options?.cascade : undefined],
      apply: ["b", action === "reap" ? true : undefined],
    });
    return this.act(onService(name, method, "a{sv}", given), outcomes.ofOperation);
  }

  actOnWatch(name: string, action: WatchAction, confirmation = ""): Promise<Outcome> {
    const watch: Target = { kind: "watch", name };
    if (action === "monitor" || action === "unmonitor") return this.setMonitored(watch, action);
    if (action === "pause")
      return this.act(onTarget(watch, "PauseRebuild", "s", confirmation), outcomes.ofErrand);
    return this.act(onTarget(watch, WATCH_METHODS[action]), outcomes.ofErrand);
  }

  runButton(service: string, name: string): Promise<Outcome> {
    return this.act(onService(service, "RunButton", "s", name), outcomes.ofOperation);
  }

  closeSession(session: UserSession): Promise<Outcome> {
    return this.act(closeOf(session), outcomes.ofOperation);
  }

  actOnMount(name: string, action: MountAction, { kill, force, lazy }: Insistence = {}): Promise<Outcome> {
    const watch: Target = { kind: "watch", name };
    const ways = toDictionary({ kill_blockers: ["b", kill], force: ["b", force], lazy: ["b", lazy] });
    const methods = {
      mount: onTarget(watch, "Mount"),
      umount: onTarget(watch, "Unmount", "a{sv}", ways),
      alert: onTarget(watch, "AlertBlockers"),
    };
    return this.act(methods[action], outcomes.ofMount);
  }

  releaseLock(service: string, name: string): Promise<Outcome> {
    const options = toDictionary({ name: ["s", name], inactive_only: ["b", true] });
    return this.act(onService(service, "ReleaseLock", "a{sv}", options), outcomes.ofRelease);
  }

  testNotifier(name: string): Promise<Outcome> {
    return this.act(onManager("TestNotifier", "s", name), outcomes.ofNotifierTest);
  }

  clearEvents(before?: Timestamp): Promise<Outcome> {
    return this.act(onManager("ClearEvents", "a{sv}", beforeOption(before)), outcomes.ofClearing);
  }

  compact(before?: Timestamp): Promise<Outcome> {
    return this.act(onManager("Compact", "a{sv}", beforeOption(before)), outcomes.ofCompaction);
  }

  setPanic(on: boolean): Promise<Outcome> {
    return this.act(onManager("SetPanic", "b", on), on ? outcomes.ofPanic : outcomes.ofCalm);
  }

  reload(): Promise<Outcome> {
    return this.act(onManager("Reload"), outcomes.ofReload);
  }

  private setMonitored(target: Target, action: "monitor" | "unmonitor"): Promise<Outcome> {
    const on = action === "monitor";
    return this.act(onTarget(target, "SetMonitored", "b", on), on ? outcomes.ofMonitoring : outcomes.ofPause);
  }

  private findEvents(query: EventQuery): Promise<SermoEvent[]> {
    const nowUsec = (Date.now() + this.daemonClockLeadMsec) * 1000;
    const filter = toDictionary({
      limit: ["u", query.limit ?? EVENTS_DEFAULT],
      before_id: ["t", query.before_id],
      since: ["t", query.seconds && nowUsec - query.seconds * USEC_PER_SECOND],
      service: ["s", query.service],
      watch: ["s", query.watch],
      app: ["s", query.app],
      kind: ["s", query.kind],
      status: ["s", query.status],
      only_errors: ["b", query.only_errors],
    });
    return this.many(onManager("GetEvents", "a{sv}", filter));
  }

  private async one<T>(method: Method): Promise<T> {
    const [dictionary] = await this.session.read(method);
    return fromDictionary(dictionary) as T;
  }

  private async many<T>(method: Method): Promise<T[]> {
    const [dictionaries] = await this.session.read(method);
    return fromDictionaries(dictionaries) as T[];
  }

  private async act(method: Method, outcomeOf: outcomes.OutcomeReader): Promise<Outcome> {
    try {
      return outcomeOf(await this.session.act(method));
    } catch (error) {
      if (hasFailed(error, "failed")) return { ok: false, message: error.message };
      throw error;
    }
  }
}
