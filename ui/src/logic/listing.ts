/** Filters, orders and pages the lists of services and watches, as the address says. */

import type { Params } from "./route";
import { isHealthy, isPaused, isService, isTroubled, severity, type Subject } from "./trouble";

export const PAGE_SIZE = 50;

export const STATE_FILTERS = {
  attention: isTroubled,
  failed: (subject) => subject.state === "failed",
  healthy: isHealthy,
  paused: isPaused,
  disabled: (subject) => !subject.enabled,
} satisfies Record<string, (subject: Subject) => boolean>;

/** Text sorts from A, and numbers from the highest. */
export type SortKey<T> = (subject: T) => string | number;

export const collator = new Intl.Collator("en", { numeric: true });

export function hasWords(query: string, texts: (string | undefined)[]): boolean {
  const all = texts.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

export function matches(subject: Subject, query: string): boolean {
  const { name, display_name, category, description } = subject;
  return hasWords(query, [
    name,
    display_name,
    category,
    description,
    isService(subject) ? subject.unit : subject.type,
  ]);
}

export function filter<T extends Subject>(subjects: T[], { q, state, category }: Params): T[] {
  const hasState = Object.entries(STATE_FILTERS).find(([name]) => name === state)?.[1];
  return subjects.filter(
    (subject) =>
      (!hasState || hasState(subject)) &&
      (!category || subject.category === category) &&
      (!q || matches(subject, q)),
  );
}

export interface Order<T> {
  key?: SortKey<T> | undefined;
  reversed?: boolean;
  grouped?: boolean;
  isPinned: (subject: T) => boolean;
}

function compare(a: string | number, b: string | number): number {
  return typeof a === "number" && typeof b === "number" ? b - a : collator.compare(String(a), String(b));
}

export function sort<T extends Subject>(subjects: T[], order: Order<T>): T[] {
  const { key = severity, reversed, grouped, isPinned } = order;
  return [...subjects].sort(
    (a, b) =>
      Number(isPinned(b)) - Number(isPinned(a)) ||
      (grouped && !isPinned(a) ? compare(a.category, b.category) : 0) ||
      compare(key(a), key(b)) * (reversed ? -1 : 1) ||
      compare(a.display_name, b.display_name),
  );
}

export interface Page<T> {
  rows: T[];
  /** From 1. */
  number: number;
  pages: number;
  total: number;
}

export function paginate<T>(rows: T[], wanted: string | undefined): Page<T> {
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const number = Math.min(pages, Math.max(1, Math.floor(Number(wanted)) || 1));
  return {
    rows: rows.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE),
    number,
    pages,
    total: rows.length,
  };
}
