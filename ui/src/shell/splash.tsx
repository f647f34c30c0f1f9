import type { Failure } from "../api/transport";
import { Button } from "../parts/controls";
import { Empty } from "../parts/notice";
import { useSession } from "../state/context";
import { describeFailure } from "../state/failure";
import { SignIn } from "./sign-in";

function Problem({ failure }: { failure: Failure }) {
  const { store } = useSession();
  if (failure.kind === "unauthenticated") {
    return (
      <Empty icon="lock" title="Sign in to see this host">
        <SignIn again />
      </Empty>
    );
  }
  return (
    <Empty icon="offline" title="Sermo cannot be reached">
      <p>{describeFailure(failure)} This page keeps trying.</p>
      <Button onClick={() => store.poll()}>Try now</Button>
    </Empty>
  );
}

/** All that there is until sermod has first answered. */
export function Splash({ failure }: { failure: Failure | undefined }) {
  return (
    <main class="page splash" aria-live="polite">
      <h1 class="unseen">Sermo</h1>
      {failure ? <Problem failure={failure} /> : <Empty icon="spinner" title="Connecting to Sermo…" />}
    </main>
  );
}
