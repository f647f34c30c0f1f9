import { useState } from "preact/hooks";

import type { Outcome } from "../api/types";
import { useSession } from "./context";
import { asFailure, describeFailure } from "./failure";

export interface Action {
  isRunning: boolean;
  outcome: Outcome | undefined;
  run: (request: () => Promise<Outcome>) => Promise<Outcome>;
}

function failedOutcome(error: unknown): Outcome {
  const failure = asFailure(error);
  const doubt = failure.kind === "unreachable" ? " It may have happened all the same: see the events." : "";
  return { ok: false, message: describeFailure(failure) + doubt };
}

/** A request that changes something. However it ends, there is an outcome, and the page is refreshed. */
export function useAction(): Action {
  const { store } = useSession();
  const [state, setState] = useState<{ isRunning: boolean; outcome?: Outcome }>({ isRunning: false });

  async function run(request: () => Promise<Outcome>): Promise<Outcome> {
    setState({ isRunning: true });
    const outcome = await request().catch(failedOutcome);
    setState({ isRunning: false, outcome });
    store.poll();
    return outcome;
  }
  return { isRunning: state.isRunning, outcome: state.outcome, run };
}
