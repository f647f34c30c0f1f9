import "./steps.css";

import type { ComponentChildren } from "preact";

import type { Operation, Step as OperationStep } from "../api/types";
import { BAD, BUSY, GOOD, Mark, UNKNOWN, type Look } from "./status";

const STEP_MARKS: Record<OperationStep["state"], { look: Look; word: string }> = {
  running: { look: BUSY, word: "Running" },
  ok: { look: GOOD, word: "Done" },
  failed: { look: BAD, word: "Failed" },
  unknown: { look: UNKNOWN, word: "Unknown" },
};

interface StepProps {
  mark: ComponentChildren;
  title: string;
  message?: string;
  children?: ComponentChildren;
}

export function Step({ mark, title, message, children }: StepProps) {
  return (
    <li>
      {mark}
      <div class="stack tight">
        <p>
          <span class="step-title">{title}</span> {message && <span class="muted small">{message}</span>}
        </p>
        {children}
      </div>
    </li>
  );
}

export function OperationSteps({ operation }: { operation: Operation }) {
  return (
    <ol class="steps" aria-label="Steps" aria-live="polite">
      {operation.steps.map(({ state, title, message }, index) => (
        <Step key={index} mark={<Mark {...STEP_MARKS[state]} />} title={title} message={message} />
      ))}
    </ol>
  );
}
