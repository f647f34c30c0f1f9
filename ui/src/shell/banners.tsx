/** What holds for the whole host, on top of every view. */

import { PanicDialog } from "../dialogs/maintenance";
import { capital } from "../logic/format";
import { Button } from "../parts/controls";
import { Callout } from "../parts/notice";
import { BAD, WARN } from "../parts/status";
import { Moment, Relative } from "../parts/time";
import { useCell } from "../state/cell";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { describeFailure } from "../state/failure";
import { openDialog } from "../state/overlays";
import { SignIn } from "./sign-in";

function ConnectionBanner() {
  const { store } = useSession();
  const { failure } = useCell(store.status);
  const { time } = useSnapshot().daemon;
  if (!failure) return null;

  const isSignedOut = failure.kind === "unauthenticated";
  const action = isSignedOut ? <SignIn again /> : <Button onClick={() => store.poll()}>Try now</Button>;
  return (
    <Callout look={{ tone: "bad", icon: isSignedOut ? "lock" : "offline" }} role="alert" action={action}>
      <strong>{isSignedOut ? "You are signed out." : "The connection is lost."}</strong>{" "}
      {!isSignedOut && describeFailure(failure)} What you see is from <Moment at={time} />.
    </Callout>
  );
}

function PanicBanner() {
  const { panic_changed_at: since } = useSnapshot().daemon;
  const action = useCanAct() && (
    <Button onClick={() => openDialog(<PanicDialog on={false} />)}>Turn off…</Button>
  );
  return (
    <Callout look={{ ...WARN, icon: "panic" }} action={action}>
      <span role="alert">
        <strong>Panic mode is on.</strong> Sermo checks, but takes no action of its own.
      </span>{" "}
      {since && (
        <span class="muted">
          Turned on <Relative at={since} />.
        </span>
      )}
    </Callout>
  );
}

export function Banners() {
  const { daemon } = useSnapshot();
  return (
    <>
      <ConnectionBanner />
      {daemon.panic && <PanicBanner />}
      {daemon.store_error && (
        <Callout look={BAD} role="alert">
          <strong>The database is failing, so no rule acts.</strong> {capital(daemon.store_error)}
        </Callout>
      )}
      {daemon.last_valid_config && (
        <Callout look={WARN} role="alert">
          <strong>The configuration is not valid.</strong> sermod runs the last one that was.{" "}
          <code>sermoctl config validate</code> lists the mistakes.
        </Callout>
      )}
    </>
  );
}
