import type { Service } from "../../api/types";
import { Confirm } from "../../dialogs/confirm";
import { OperationDialog } from "../../dialogs/operation";
import { Report } from "../../dialogs/report";
import { capital } from "../../logic/format";
import { offeredOperations, whyNot, whyUnavailable } from "../../logic/operations";
import { Button } from "../../parts/controls";
import { useSession } from "../../state/context";
import { openDialog, toast } from "../../state/overlays";
import { useAction } from "../../state/use-action";

const FOREMOST: Record<string, string> = { inactive: "start", paused: "resume" };

export function ServiceActions({ service }: { service: Service }) {
  const { transport } = useSession();
  const { isRunning, run } = useAction();
  const { name, display_name: title, monitored } = service;
  const unavailable = whyUnavailable(service);
  const foremost = FOREMOST[service.status] ?? "restart";

  const preflight = () =>
    openDialog(<Report title={`Preflight of ${title}`} request={() => transport.preflight(name)} />);
  const monitor = () =>
    void run(() => transport.actOnService(name, "monitor")).then((outcome) => toast.set(outcome));
  const unmonitor = () =>
    openDialog(
      <Confirm
        title={`Stop monitoring ${title}?`}
        verb="Unmonitor"
        request={() => transport.actOnService(name, "unmonitor")}
      >
        <p>
          Its checks and rules pause, so Sermo will neither notice a failure nor act on one. The unit is left
          as it is.
        </p>
      </Confirm>,
    );

  return (
    <div class="row" role="group" aria-label="Actions">
      {offeredOperations(service).map((action) => (
        <Button
          key={action}
          kind={action === foremost ? "primary" : undefined}
          off={whyNot(service, action)}
          onClick={() => openDialog(<OperationDialog service={service} action={action} />)}
        >
          {capital(action)}
        </Button>
      ))}
      <Button off={unavailable} onClick={preflight}>
        Preflight
      </Button>
      <Button off={unavailable} busy={isRunning} onClick={monitored ? unmonitor : monitor}>
        {monitored ? "Unmonitor" : "Monitor"}
      </Button>
    </div>
  );
}
