import type { ComponentChildren } from "preact";

import type { Outcome } from "../api/types";
import { toast } from "../state/overlays";
import { useAction } from "../state/use-action";
import { Button } from "./controls";

interface ActionButtonProps {
  request: () => Promise<Outcome>;
  label?: string;
  off?: string | false | undefined;
  children: ComponentChildren;
}

/** For what is harmless enough to need no confirmation. */
export function ActionButton({ request, label, off, children }: ActionButtonProps) {
  const { isRunning, run } = useAction();
  return (
    <Button
      label={label}
      off={off}
      busy={isRunning}
      onClick={() => void run(request).then((outcome) => toast.set(outcome))}
    >
      {children}
    </Button>
  );
}
