import "./buttons.css";

import type { Service, ServiceButton } from "../../api/types";
import { Confirm } from "../../dialogs/confirm";
import { commandLine, microseconds } from "../../logic/format";
import { whyUnavailable } from "../../logic/operations";
import { Button } from "../../parts/controls";
import { Panel } from "../../parts/panel";
import { useSession } from "../../state/context";
import { openDialog } from "../../state/overlays";

export function Buttons({ service, buttons }: { service: Service; buttons: ServiceButton[] }) {
  const { transport } = useSession();
  const off = whyUnavailable(service) ?? (service.active_locks.length > 0 && "The service is locked");
  const ask = ({ name, label, command = [], timeout_usec: timeout }: ServiceButton) =>
    openDialog(
      <Confirm title={`${label}?`} verb="Run" request={() => transport.runButton(service.name, name)}>
        <p>
          Sermo runs this for at most {microseconds(timeout)}. Meanwhile {service.display_name} is neither
          checked nor operated.
        </p>
        <pre>{commandLine(command)}</pre>
      </Confirm>,
    );

  return (
    <Panel title="Commands">
      <div class="row commands">
        {buttons.map((button) => (
          <Button key={button.name} off={off} onClick={() => ask(button)}>
            {button.label}
          </Button>
        ))}
      </div>
    </Panel>
  );
}
