import type { Check } from "../api/types";
import { BAD, GOOD, Mark, OFF, UNKNOWN, WARN, type Look } from "./status";
import { Step } from "./steps";

export function judge(check: Check): { look: Look; word: string } {
  if (check.skipped) return { look: OFF, word: "Skipped" };
  if (check.unavailable) return { look: { ...UNKNOWN, tone: "warn" }, word: "Unavailable" };
  if (check.reports === "state" || check.reports === "value")
    return { look: { tone: "plain", icon: "pulse" }, word: "Reading" };
  if (check.ok !== (check.reports === "condition")) return { look: GOOD, word: "Passing" };
  return check.optional ? { look: WARN, word: "Warning" } : { look: BAD, word: "Failing" };
}

export function CheckResults({ checks }: { checks: Check[] }) {
  return (
    <ul class="steps" aria-label="Checks">
      {checks.map((check) => (
        <Step key={check.check} mark={<Mark {...judge(check)} />} title={check.check} message={check.message}>
          {check.output && <pre>{check.output}</pre>}
        </Step>
      ))}
    </ul>
  );
}
