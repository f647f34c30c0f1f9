/** History for strips and graphs: fetched only while it is shown, a few at a time, and once a minute at most. */

import type { Failure } from "../api/transport";
import { now } from "./clock";
import { asFailure } from "./failure";

const MAX_REQUESTS = 3;
const MAX_ENTRIES = 300;
const FRESH_MS = 60_000;
const RETRY_MS = 5000;

export interface Fetched<T> {
  value?: T;
  /** By the daemon's clock: where the series ends. */
  time: number;
  failure?: Failure;
}

interface Entry {
  load: () => Promise<unknown>;
  listeners: Set<() => void>;
  /** By performance.now(); never, while it is being fetched. */
  dueAt: number;
  fetched?: Fetched<unknown>;
}

export class SeriesCache {
  private readonly entries = new Map<string, Entry>();
  private requests = 0;

  peek(key: string): Fetched<unknown> | undefined {
    return this.entries.get(key)?.fetched;
  }

  /** Fetches it unless it is fresh. Returns what withdraws the wish. */
  want(key: string, load: () => Promise<unknown>, listener: () => void): () => void {
    const entry = this.entries.get(key) ?? { load, listeners: new Set(), dueAt: 0 };
    this.entries.set(key, entry);
    entry.listeners.add(listener);
    this.evict();
    this.fetchDue();
    return () => entry.listeners.delete(listener);
  }

  private evict(): void {
    for (const [key, entry] of this.entries) {
      if (this.entries.size <= MAX_ENTRIES) return;
      if (entry.listeners.size === 0) this.entries.delete(key);
    }
  }

  private fetchDue(): void {
    for (const entry of this.entries.values()) {
      if (this.requests >= MAX_REQUESTS) return;
      if (entry.listeners.size > 0 && entry.dueAt <= performance.now()) void this.fetch(entry);
    }
  }

  private async fetch(entry: Entry): Promise<void> {
    this.requests++;
    entry.dueAt = Infinity;
    try {
      entry.fetched = { value: await entry.load(), time: now() };
    } catch (error) {
      entry.fetched = { time: now(), ...entry.fetched, failure: asFailure(error) };
    }
    const { failure } = entry.fetched;
    entry.dueAt = performance.now() + (failure?.kind === "unreachable" ? RETRY_MS : FRESH_MS);
    this.requests--;

    for (const listener of entry.listeners) listener();
    // The rest would fail in the same way. They are asked for again after the next poll that succeeds.
    if (failure?.kind !== "unauthenticated" && failure?.kind !== "unreachable") this.fetchDue();
  }
}
