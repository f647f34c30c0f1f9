import { useState } from "preact/hooks";

import type { Watch, WatchAction } from "../../api/types";
import { Confirm } from "../../dialogs/confirm";
import { Report } from "../../dialogs/report";
import { Button } from "../../parts/controls";
import { useSession, useSnapshot } from "../../state/context";
import { openDialog, toast } from "../../state/overlays";
import { useAction } from "../../state/use-action";

/** Those with an effect to describe are confirmed first. */
const ACTIONS: Record<WatchAction, { verb: string; effect?: string }> = {
  probe: { verb: "Probe" },
  monitor: { verb: "Monitor" },
  unmonitor: {
    verb: "Unmonitor",
    effect: "Its check pauses, and a running episode ends without its recover hook.",
  },
  expand: {
    verb: "Expand",
    effect: "Sermo grows the volume and its filesystem now. That cannot be undone here.",
  },
  "replication-start": { verb: "Start replication", effect: "Sermo starts the replica's stopped threads." },
  pause: {
    verb: "Pause rebuild",
    effect: "The array stops rebuilding, and stays as degraded as it is until you resume.",
  },
  resume: { verb: "Resume rebuild", effect: "The array goes on rebuilding, which loads its disks." },
};

interface Props {
  watch: Watch;
  action: WatchAction;
}

function Question({ watch, action }: Props) {
  const { transport } = useSession();
  const [typed, setTyped] = useState("");
  const { verb, effect } = ACTIONS[action];
  const array = action === "pause" ? watch.array : undefined;
  return (
    <Confirm
      title={`${verb}: ${watch.display_name}?`}
      verb={verb}
      off={array !== undefined && typed !== array && "Type the array's name first"}
      request={() => transport.actOnWatch(watch.name, action, array && typed)}
    >
      <p>{effect}</p>
      {array && (
        <label class="labelled">
          Type {array} to confirm
          <input
            class="field"
            autocomplete="off"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
      )}
    </Confirm>
  );
}

function WatchButton({ watch, action }: Props) {
  const { transport } = useSession();
  const { isRunning, run } = useAction();
  const isOperated = useSnapshot().services.get(watch.service ?? "")?.operation_active;
  const { verb, effect } = ACTIONS[action];
  const request = () => transport.actOnWatch(watch.name, action);

  function onClick() {
    if (effect) openDialog(<Question watch={watch} action={action} />);
    else if (action === "probe")
      openDialog(<Report title={`Probe of ${watch.display_name}`} request={request} />);
    else void run(request).then((outcome) => toast.set(outcome));
  }
  return (
    <Button off={isOperated && "An operation is running on its service"} busy={isRunning} onClick={onClick}>
      {verb}
    </Button>
  );
}

export function WatchActions({ watch }: { watch: Watch }) {
  // One button stands for both of a pair, and so keeps the focus.
  const keyOf = (action: WatchAction) => (action === "unmonitor" ? "monitor" : action);
  return (
    <div class="row" role="group" aria-label="Actions">
      {watch.actions.map((action) => (
        <WatchButton key={keyOf(action)} watch={watch} action={action} />
      ))}
    </div>
  );
}
