/** Turns the replies to actions into outcomes, in the words of src/web/actions.c. */

import { fromDictionary } from "./cockpit-values";
import type { Outcome } from "./types";

export type OutcomeReader = (reply: unknown[]) => Outcome;

const done = (message: string): Outcome => ({ ok: true, message });

export const ofOperation: OutcomeReader = ([status, message, details]) => ({
  ...fromDictionary(details),
  ok: status === "ok",
  status: status as string,
  message: message as string,
});

export const ofErrand: OutcomeReader = ([ok, message, details = {}]) => ({
  ...fromDictionary(details),
  ok: ok === true,
  message: message as string,
});

export const ofMount: OutcomeReader = ([result]) => {
  const outcome = fromDictionary(result) as Omit<Outcome, "ok">;
  return { ...outcome, ok: outcome.status === "ok" };
};

export const ofPreflight: OutcomeReader = ([ok, details]) => ({
  ...fromDictionary(details),
  ok: ok === true,
  message: ok ? "every required preflight check passes" : "a required preflight check does not pass",
});

export const ofMonitoring: OutcomeReader = ([changed]) =>
  done(changed ? "monitoring resumes" : "it was monitored already");

export const ofPause: OutcomeReader = ([changed]) =>
  done(changed ? "monitoring is paused" : "it was paused already");

export const ofRelease: OutcomeReader = ([released]) =>
  done(released ? "the lock was released" : "there was no such lock");

export const ofNotifierTest: OutcomeReader = ([result]) => ({
  ok: false,
  message: "the test message was delivered",
  ...fromDictionary(result),
});

export const ofClearing: OutcomeReader = ([count]) =>
  done(`deleted ${count as number} event${count === 1 ? "" : "s"}`);

export const ofCompaction: OutcomeReader = ([result]) => {
  const { rolled, pruned, vacuum } = fromDictionary(result) as Record<"rolled" | "pruned" | "vacuum", number>;
  return done(`rows rolled up: ${rolled}; rows deleted: ${pruned}; bytes freed: ${vacuum}`);
};

export const ofPanic: OutcomeReader = () => done("panic mode is on: no automatic action is taken");

export const ofCalm: OutcomeReader = () => done("panic mode is off: automatic actions are allowed again");

export const ofReload: OutcomeReader = () => done("the configuration was reloaded");
