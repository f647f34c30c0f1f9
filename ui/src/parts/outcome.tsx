import type { Outcome, Reading } from "../api/types";
import { words } from "../logic/format";
import { CheckResults } from "./check";
import { Callout } from "./notice";
import { Facts, type Fact } from "./panel";
import { BAD, GOOD, Mark, Status, WARN, type Look } from "./status";
import { Step } from "./steps";

export function outcomeLook({ ok, status }: Pick<Outcome, "ok" | "status">): Look {
  return ok ? GOOD : status === "blocked" ? WARN : BAD;
}

export function outcomeWord({ ok, status }: Pick<Outcome, "ok" | "status">): string {
  return ok ? "Done" : words(status ?? "not done");
}

export function readingFacts(readings: Reading[]): Fact[] {
  return readings.map(({ label, value, error, warning }) => [
    words(label),
    <>
      {value} {error ?? warning}{" "}
      {(error ?? warning) && <Mark look={error ? BAD : WARN} word={error ? "Error" : "Warning"} />}
    </>,
  ]);
}

export function OutcomeView({ outcome, word }: { outcome: Outcome; word?: string }) {
  const { message, checks, cascade, processes, readings, output } = outcome;
  return (
    <>
      <Callout look={outcomeLook(outcome)} role="status">
        <strong>{word ?? outcomeWord(outcome)}.</strong> <p>{message}</p>
      </Callout>
      {checks && checks.length > 0 && <CheckResults checks={checks} />}
      {cascade?.map(({ service, status, message }) => (
        <p key={service}>
          <Status look={outcomeLook({ ok: status === "ok", status })} word={`${service}: ${status}`} />{" "}
          {message}
        </p>
      ))}
      {processes && processes.length > 0 && (
        <ul class="steps" aria-label="Processes">
          {processes.map(({ pid, exe, user }) => (
            <Step
              key={pid}
              mark={<Mark look={WARN} word="Process" />}
              title={`PID ${pid}`}
              message={`${exe ?? ""} ${user ?? ""}`}
            />
          ))}
        </ul>
      )}
      {readings && <Facts facts={readingFacts(readings)} />}
      {output && <pre>{output}</pre>}
    </>
  );
}
