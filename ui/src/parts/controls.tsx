import "./controls.css";

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

import { RANGES } from "../logic/ranges";
import { setParams, useRange } from "../state/location";
import { Icon, type IconName } from "./icon";

interface ButtonProps {
  onClick: () => void;
  kind?: "primary" | "danger" | "quiet";
  icon?: IconName;
  /** For a button without words, or with words that do not say what it is for. */
  label?: string;
  /** Why it is off. Unlike `disabled`, this lets it keep the focus when a refresh turns it off. */
  off?: string | false | undefined;
  busy?: boolean;
  pressed?: boolean;
  autofocus?: boolean;
  children?: ComponentChildren;
}

export function Button({ onClick, kind, icon, label, off, busy, pressed, autofocus, children }: ButtonProps) {
  const isOff = Boolean(off) || busy === true;
  return (
    <button
      type="button"
      class={`button ${kind ?? ""} ${children ? "" : "square"}`}
      aria-label={label}
      aria-disabled={isOff}
      aria-pressed={pressed}
      title={off || (children ? undefined : label)}
      autofocus={autofocus}
      onClick={() => isOff || onClick()}
    >
      {busy ? <Icon name="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A value, and what to call it. */
export type Choice = readonly [value: string, label: string];

interface ChoiceProps {
  label: string;
  value: string | undefined;
  choices: Choice[];
  onChange: (value: string) => void;
}

export function Select({
  label,
  value = "",
  choices,
  onChange,
  labelled,
}: ChoiceProps & { labelled?: boolean }) {
  // A link may name what is no longer there. It still filters, so it must show.
  const all: Choice[] = choices.some(([known]) => known === value) ? choices : [...choices, [value, value]];
  const id = useId();
  return (
    <div class="labelled">
      <label for={id} class={labelled ? "" : "unseen"}>
        {label}
      </label>
      <select id={id} class="field" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments({ label, value = "", choices, onChange }: ChoiceProps) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function RangePicker() {
  const choices = RANGES.map(({ id }): Choice => [id, id]);
  return (
    <Segments
      label="Range"
      value={useRange().id}
      choices={choices}
      onChange={(range) => setParams({ range })}
    />
  );
}

interface CheckboxProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

export function Checkbox({ checked, onChange, children }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

export function FilterBox({ label, value = "", onChange }: Omit<ChoiceProps, "choices">) {
  return (
    <span class="filter-box">
      <Icon name="search" />
      <input
        class="field"
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </span>
  );
}
