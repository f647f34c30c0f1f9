import { useEffect } from "preact/hooks";

import { Button } from "../parts/controls";
import { Callout } from "../parts/notice";
import { outcomeLook, outcomeWord } from "../parts/outcome";
import { useCell } from "../state/cell";
import { toast } from "../state/overlays";

const SUCCESS_MS = 8000;

/** How the latest action ended. A failure stays until it is dismissed. */
export function Toast() {
  const outcome = useCell(toast);
  const dismiss = () => toast.set(undefined);
  useEffect(() => {
    if (!outcome?.ok) return;
    const timer = setTimeout(dismiss, SUCCESS_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <div class="toast" role="status" aria-label="Result">
      {outcome && (
        <Callout
          look={outcomeLook(outcome)}
          action={<Button kind="quiet" icon="close" label="Dismiss" onClick={dismiss} />}
        >
          <strong>{outcomeWord(outcome)}.</strong> <p>{outcome.message}</p>
        </Callout>
      )}
    </div>
  );
}
