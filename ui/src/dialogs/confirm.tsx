import type { ComponentChildren } from "preact";

import type { Outcome } from "../api/types";
import { Button } from "../parts/controls";
import { OutcomeView } from "../parts/outcome";
import { closeDialog, dialog, toast } from "../state/overlays";
import { useAction } from "../state/use-action";
import { Dialog } from "./dialog";

interface ConfirmProps {
  title: string;
  verb: string;
  danger?: boolean;
  off?: string | false;
  request: () => Promise<Outcome>;
  children: ComponentChildren;
}

/** It closes after a success, and stays to show a command's output or to explain anything else. */
export function Confirm({ title, verb, danger, off, request, children }: ConfirmProps) {
  const { isRunning, outcome, run } = useAction();

  async function confirm() {
    const asking = dialog.value;
    const result = await run(request);
    const isStillOpen = dialog.value === asking;
    if (isStillOpen && (!result.ok || result.output)) return;
    if (isStillOpen) closeDialog();
    toast.set(result);
  }

  const button = !outcome?.ok && (
    <Button kind={danger ? "danger" : "primary"} off={off} busy={isRunning} onClick={() => void confirm()}>
      {verb}
    </Button>
  );
  return (
    <Dialog title={title} buttons={button} dismiss={isRunning || outcome ? "Close" : "Cancel"}>
      {children}
      {outcome && <OutcomeView outcome={outcome} />}
    </Dialog>
  );
}
