import { Failure } from "../api/transport";
import { capital } from "../logic/format";

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure("failed", error instanceof Error ? error.message : String(error));
}

/** As a sentence. */
export function describeFailure(failure: Failure): string {
  if (failure.kind === "outdated")
    return "The configuration was reloaded meanwhile. Look again, and try once more.";
  return capital(failure.message.replace(/[.\s]*$/, "."));
}
