import { useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { DaemonView } from "../views/daemon";
import { EventsView } from "../views/events";
import { InventoryView } from "../views/inventory";
import { LocksView } from "../views/locks";
import { MountsView } from "../views/mounts";
import { NotFound } from "../views/not-found";
import { NotifiersView } from "../views/notifiers";
import { Overview } from "../views/overview/overview";
import { ServiceView } from "../views/service/service";
import { ServicesView } from "../views/services";
import { SessionsView } from "../views/sessions";
import { WatchView } from "../views/watch/watch";
import { WatchesView } from "../views/watches";

export function View() {
  const { view, name } = useRoute();
  const { services, watches } = useSnapshot();

  switch (view) {
    case "":
      return <Overview />;
    case "services": {
      if (!name) return <ServicesView list={view} />;
      const service = services.get(name);
      return service ? <ServiceView service={service} /> : <NotFound what={`service called “${name}”`} />;
    }
    case "containers":
    case "machines":
      return <ServicesView list={view} />;
    case "watches": {
      if (!name) return <WatchesView />;
      const watch = watches.get(name);
      return watch ? <WatchView watch={watch} /> : <NotFound what={`watch called “${name}”`} />;
    }
    case "mounts":
      return <MountsView />;
    case "sessions":
      return <SessionsView />;
    case "events":
      return <EventsView />;
    case "locks":
      return <LocksView />;
    case "notifiers":
      return <NotifiersView />;
    case "inventory":
      return <InventoryView />;
    case "daemon":
      return <DaemonView />;
    default:
      return <NotFound what="such panel" />;
  }
}
