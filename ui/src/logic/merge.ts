import type { Changes, Daemon, Host, Service, Usage, Watch } from "../api/types";

/** All that sermod has said so far. A row is the same object for as long as it does not change. */
export interface Picture {
  services: Map<string, Service>;
  watches: Map<string, Watch>;
  daemon: Daemon;
  host: Host;
  lastEventId: number;
}

const USAGE_KEYS: string[] = [
  "cpu",
  "memory",
  "io_read",
  "io_write",
  "fds",
  "process_count",
  "strays",
] satisfies (keyof Usage)[];

function withUsage(service: Service, usage: Usage): Service {
  const rest = Object.entries(service).filter(([key]) => !USAGE_KEYS.includes(key));
  return { ...(Object.fromEntries(rest) as Service), ...usage };
}

export function merge(known: Picture | undefined, changes: Changes): Picture {
  const kept = changes.full ? undefined : known;
  const services = new Map(kept?.services);
  const watches = new Map(kept?.watches);

  for (const service of changes.services) services.set(service.name, service);
  for (const watch of changes.watches) watches.set(watch.name, watch);
  for (const usage of changes.usage) {
    const service = services.get(usage.name);
    if (service) services.set(usage.name, withUsage(service, usage));
  }
  return {
    services,
    watches,
    daemon: changes.daemon,
    host: changes.host,
    lastEventId: changes.last_event_id,
  };
}

export function subjectsOf(picture: Picture): (Service | Watch)[] {
  return [...picture.services.values(), ...picture.watches.values()];
}
