import { number } from "../../logic/format";
import { sort } from "../../logic/listing";
import { href } from "../../logic/route";
import { isHealthy, isTroubled } from "../../logic/trouble";
import { RangePicker } from "../../parts/controls";
import { Icon } from "../../parts/icon";
import { Empty } from "../../parts/notice";
import { Panel } from "../../parts/panel";
import { Mark, STATE_LOOKS, stateWord, SubjectTags } from "../../parts/status";
import { Strip, StripLegend } from "../../parts/strip";
import { useSnapshot } from "../../state/context";
import { useRoute } from "../../state/location";
import { NoServices } from "../services";
import { SubjectLink, useIsPinned } from "../subject-list";

const MAX_ROWS = 20;

/** Every service with its strip: the pinned first, and those in trouble, which have their cards, next. */
export function Calm() {
  const services = [...useSnapshot().services.values()];
  const { range } = useRoute().params;
  const isPinned = useIsPinned();
  const enabled = services.filter((service) => service.enabled);
  const rows = sort(enabled, { isPinned, key: (service) => Number(isTroubled(service)) }).slice(0, MAX_ROWS);

  return (
    <Panel title="Availability" flush tools={rows.length > 0 && <RangePicker />}>
      {!services.length && <NoServices />}
      {services.length > 0 && !rows.length && <Empty icon="disabled" title="Every service is disabled" />}
      <ul class="lines calm">
        {rows.map((service) => (
          <li key={service.name}>
            <div class="calm-name">
              <Mark look={STATE_LOOKS[service.state]} word={stateWord(service.state)} />
              <SubjectLink subject={service} />
              {isPinned(service) && (
                <span class="muted small" role="img" aria-label="Pinned">
                  <Icon name="pin" />
                </span>
              )}
              {!isHealthy(service) && (
                <span class="muted small" aria-hidden="true">
                  {service.state}
                </span>
              )}
              <SubjectTags subject={service} />
            </div>
            <Strip target={{ kind: "service", name: service.name }} />
          </li>
        ))}
      </ul>
      {rows.length > 0 && (
        <div class="panel-foot table-foot">
          <StripLegend />
          {services.length > rows.length && (
            <a class="small" href={href("services", undefined, { range })}>
              All {number(services.length)} services
            </a>
          )}
        </div>
      )}
    </Panel>
  );
}
