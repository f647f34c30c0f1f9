import { useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { useUserSessions } from "../state/user-sessions";

export const TABS = [
  { view: "", title: "Overview" },
  { view: "services", title: "Services" },
  { view: "containers", title: "Containers" },
  { view: "machines", title: "Virtual machines" },
  { view: "watches", title: "Watches" },
  { view: "mounts", title: "Mounts" },
  { view: "sessions", title: "Sessions" },
  { view: "events", title: "Events" },
  { view: "locks", title: "Locks" },
  { view: "notifiers", title: "Notifiers" },
  { view: "inventory", title: "Inventory" },
  { view: "daemon", title: "Daemon" },
];

/** Some are there only while they have something to show, or are open. */
export function useTabs(): typeof TABS {
  const { services, watches } = useSnapshot();
  const { sessions = [], problems = [] } = useUserSessions().value ?? {};
  const backends = new Set([...services.values()].map(({ backend }) => backend));
  const hasContent: Record<string, boolean> = {
    containers: backends.has("docker"),
    machines: backends.has("libvirt"),
    mounts: [...watches.values()].some(({ mount }) => mount),
    sessions: sessions.length + problems.length > 0,
  };
  const current = useRoute().view;
  return TABS.filter(({ view }) => view === current || (hasContent[view] ?? true));
}
