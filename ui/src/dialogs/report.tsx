import { useEffect } from "preact/hooks";

import type { Outcome } from "../api/types";
import { Loading } from "../parts/notice";
import { OutcomeView } from "../parts/outcome";
import { useAction } from "../state/use-action";
import { Dialog } from "./dialog";

/** Runs something that changes nothing, such as a preflight, and shows what it found. */
export function Findings({ request }: { request: () => Promise<Outcome> }) {
  const { outcome, run } = useAction();
  useEffect(() => void run(request), []);
  if (!outcome) return <Loading note="Running…" />;
  return <OutcomeView outcome={outcome} word={outcome.ok ? "Passed" : "Not passed"} />;
}

export function Report({ title, request }: { title: string; request: () => Promise<Outcome> }) {
  return (
    <Dialog title={title}>
      <Findings request={request} />
    </Dialog>
  );
}
