import type { Service } from "../api/types";
import { measure, NOTHING } from "../logic/format";
import { isHealthy } from "../logic/trouble";
import { RangePicker } from "../parts/controls";
import { Empty } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { Strip } from "../parts/strip";
import { Age } from "../parts/time";
import { useSnapshot } from "../state/context";
import { SubjectList, type SubjectColumn } from "./subject-list";

export function traffic({ io_read: read, io_write: written }: Service): number | undefined {
  return read === undefined && written === undefined ? undefined : (read ?? 0) + (written ?? 0);
}

function figure(
  title: string,
  unit: string,
  value: (service: Service) => number | undefined,
  layout = "",
): SubjectColumn<Service> {
  return {
    title,
    layout: `figure titled ${layout}`,
    cell: (service) => measure(value(service), unit),
    order: [title.toLowerCase(), (service) => value(service) ?? -1],
  };
}

const COLUMNS: SubjectColumn<Service>[] = [
  {
    title: "Availability",
    layout: "history",
    cell: ({ name }) => <Strip target={{ kind: "service", name }} />,
  },
  {
    title: "Uptime",
    layout: "figure titled",
    cell: ({ started_at: since }) => (since ? <Age since={since} /> : NOTHING),
    order: ["uptime", ({ started_at: since }) => (since ? -Date.parse(since) : -Number.MAX_VALUE)],
  },
  figure("CPU", "%", (service) => service.cpu),
  figure("Memory", "bytes", (service) => service.memory),
  figure("FDs", "", (service) => service.fds, "optional"),
  figure("IO", "bytes/s", traffic, "optional"),
  figure("Strays", "", (service) => service.strays, "optional"),
];

export function NoServices() {
  return (
    <Empty icon="box" title="No service is configured">
      <p>
        Write <code>uses: nginx</code> to <code>/etc/sermo/services/nginx.yml</code> and reload the
        configuration. The <a href="#/inventory">inventory</a> lists what this host has.
      </p>
    </Empty>
  );
}

function NoneControlled({ noun, wizard }: { noun: string; wizard: string }) {
  return (
    <Empty icon="box" title={`No ${noun} is configured`}>
      <p>
        <code>sermoctl wizard {wizard}</code> offers those that this host has.
      </p>
    </Empty>
  );
}

/** The last two are the first, narrowed to a backend. */
const LISTS = {
  services: {
    title: "Services",
    about: "The units that Sermo checks, and restarts when its rules say so.",
    backend: undefined,
    none: <NoServices />,
  },
  containers: {
    title: "Containers",
    about: "The services that Docker or Podman runs.",
    backend: "docker",
    none: <NoneControlled noun="container" wizard="docker" />,
  },
  machines: {
    title: "Virtual machines",
    about: "The services that libvirt runs.",
    backend: "libvirt",
    none: <NoneControlled noun="virtual machine" wizard="vm" />,
  },
};

export function ServicesView({ list }: { list: keyof typeof LISTS }) {
  const { title, about, backend, none } = LISTS[list];
  const services = [...useSnapshot().services.values()].filter(
    (service) => !backend || service.backend === backend,
  );
  const note = (service: Service) => (!isHealthy(service) && service.reason) || service.unit;
  return (
    <>
      <PageHead title={title} about={about}>
        {services.length > 0 && <RangePicker />}
      </PageHead>
      {services.length ? (
        <SubjectList noun={title.toLowerCase()} subjects={services} note={note} columns={COLUMNS} />
      ) : (
        <div class="panel">{none}</div>
      )}
    </>
  );
}
