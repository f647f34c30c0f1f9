import { useState } from "preact/hooks";

import type { Blocker, Insistence, Mount } from "../api/types";
import { count } from "../logic/format";
import { Button, Checkbox } from "../parts/controls";
import { Loaded } from "../parts/notice";
import { OutcomeView } from "../parts/outcome";
import { Mark, WARN } from "../parts/status";
import { Step } from "../parts/steps";
import { useSession, useSnapshot } from "../state/context";
import { useAction } from "../state/use-action";
import { useResource, type Resource } from "../state/use-resource";
import { Confirm } from "./confirm";
import { Dialog } from "./dialog";

const HOLDS: Record<string, string> = {
  cwd: "working directory",
  root: "root directory",
  file: "open file",
  mapping: "mapped file",
};

/** In the order in which sermod tries them. */
const WAYS: [keyof Insistence, string][] = [
  ["kill", "End the blockers that may be killed, by TERM and then KILL"],
  ["force", "Force it, which can lose data that is not written yet"],
  ["lazy", "Detach it lazily, and let the blockers keep their files"],
];

function useBlockers(name: string): Resource<Blocker[]> {
  const { transport } = useSession();
  return useResource(name, () => transport.blockers(name), [useSnapshot().round]);
}

function describe({ user, holds, killable }: Blocker): string {
  const ways = holds.map((way) => HOLDS[way] ?? way).join(", ");
  return [user, ways, killable && "may be killed"].filter(Boolean).join(" · ");
}

function Blockers({ resource }: { resource: Resource<Blocker[]> }) {
  return (
    <Loaded resource={resource} note="Looking for what uses it…">
      {(blockers) =>
        blockers.length ? (
          <ul class="steps" aria-label="Blockers">
            {blockers.map((blocker) => (
              <Step
                key={blocker.pid}
                mark={<Mark look={WARN} word="Blocker" />}
                title={`${blocker.exe || "Unknown program"}, PID ${blocker.pid}`}
                message={describe(blocker)}
              />
            ))}
          </ul>
        ) : (
          <p class="muted">No process uses it.</p>
        )
      }
    </Loaded>
  );
}

export function BlockersDialog({ mount: { name, path } }: { mount: Mount }) {
  const { transport } = useSession();
  const blockers = useBlockers(name);
  const { isRunning, outcome, run } = useAction();
  const alert = (
    <Button
      off={!blockers.value?.length && "There is nobody to alert"}
      busy={isRunning}
      onClick={() => void run(() => transport.actOnMount(name, "alert"))}
    >
      Alert their terminals
    </Button>
  );
  return (
    <Dialog title={`Blockers of ${path}`} buttons={alert}>
      <Blockers resource={blockers} />
      {outcome && <OutcomeView outcome={outcome} />}
    </Dialog>
  );
}

export function MountDialog({ mount: { name, path, mounted } }: { mount: Mount }) {
  const { transport } = useSession();
  return (
    <Confirm title={`Mount ${path}?`} verb="Mount" request={() => transport.actOnMount(name, "mount")}>
      <p>
        {mounted
          ? "It is mounted already. If its users are counted, this adds one, and so one more unmount is needed."
          : "Sermo mounts it as /etc/fstab says."}
      </p>
    </Confirm>
  );
}

function LastUnmount({ mount: { name, path } }: { mount: Mount }) {
  const { transport } = useSession();
  const [ways, setWays] = useState<Insistence>({});
  const blockers = useBlockers(name);
  return (
    <Confirm
      title={`Unmount ${path}?`}
      verb="Unmount"
      danger
      request={() => transport.actOnMount(name, "umount", ways)}
    >
      <Blockers resource={blockers} />
      <div class="stack tight" role="group" aria-label="If it is busy">
        <strong>If it is busy</strong>
        {WAYS.map(([way, text]) => (
          <Checkbox key={way} checked={ways[way] === true} onChange={(on) => setWays({ ...ways, [way]: on })}>
            {text}
          </Checkbox>
        ))}
      </div>
    </Confirm>
  );
}

export function UnmountDialog({ mount }: { mount: Mount }) {
  const { transport } = useSession();
  const { name, path, refcount } = mount;
  if (refcount <= 1) return <LastUnmount mount={mount} />;
  return (
    <Confirm title={`Unmount ${path}?`} verb="Unmount" request={() => transport.actOnMount(name, "umount")}>
      <p>It has {count(refcount, "user")}. This takes one away, and only the last one unmounts it.</p>
    </Confirm>
  );
}
