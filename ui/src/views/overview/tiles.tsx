import { number } from "../../logic/format";
import { DAY } from "../../logic/ranges";
import { href } from "../../logic/route";
import { isHealthy, isTroubled, verdict, type Subject } from "../../logic/trouble";
import { Icon } from "../../parts/icon";
import { STATE_LOOKS, type Look } from "../../parts/status";
import { useSession, useSnapshot } from "../../state/context";
import { useResource } from "../../state/use-resource";

const MAX_ALERTS = 50;

interface TileProps {
  title: string;
  look: Look;
  figure: string;
  words: string;
  link: string;
}

function Tile({ title, look, figure, words, link }: TileProps) {
  return (
    <a class={`panel tile ${look.tone}`} href={link}>
      <span class="tile-title">
        {title} <Icon name={look.icon} />
      </span>
      <span>
        <strong>{figure}</strong> {words}
      </span>
    </a>
  );
}

function HealthTile({ title, view, subjects }: { title: string; view: string; subjects: Subject[] }) {
  return (
    <Tile
      title={title}
      look={STATE_LOOKS[verdict(subjects).state]}
      figure={number(subjects.filter(isHealthy).length)}
      words={subjects.length ? `of ${number(subjects.length)} healthy` : "configured"}
      link={href(view, undefined, { state: subjects.some(isTroubled) ? "attention" : "" })}
    />
  );
}

function AlertsTile() {
  const { transport } = useSession();
  const { lastEventId, daemon } = useSnapshot();
  const minute = daemon.time.slice(0, 16);
  const query = { only_errors: true, seconds: DAY.seconds, limit: MAX_ALERTS };
  const { value: page } = useResource("alerts", () => transport.events(query), [lastEventId, minute]);
  return (
    <Tile
      title="Alerts"
      look={{ tone: page?.events.length ? "warn" : "plain", icon: "bell" }}
      figure={page ? `${page.events.length}${page.has_more ? "+" : ""}` : "–"}
      words="in 24 hours"
      link={href("events", undefined, { errors: "1", since: DAY.id })}
    />
  );
}

export function Tiles() {
  const { services, watches, daemon } = useSnapshot();
  const { monitored, paused } = daemon.monitoring;
  return (
    <nav class="tiles" aria-label="Summary">
      <HealthTile title="Services" view="services" subjects={[...services.values()]} />
      <HealthTile title="Watches" view="watches" subjects={[...watches.values()]} />
      <AlertsTile />
      <Tile
        title="Monitoring"
        look={{ tone: "plain", icon: paused ? "pause" : "pulse" }}
        figure={number(monitored)}
        words={`on, ${number(paused)} paused`}
        link={href("services", undefined, { state: paused ? "paused" : "" })}
      />
    </nav>
  );
}
