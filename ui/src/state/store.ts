/** Keeps the picture up to date: one refresh at a time, after each announced change and on a timer regardless. */

import type { Failure, Transport } from "../api/transport";
import type { Identity } from "../api/types";
import { merge, type Picture } from "../logic/merge";
import { Cell } from "./cell";
import { setClock } from "./clock";
import { asFailure } from "./failure";
import { preferences } from "./preferences";

const FALLBACK_POLL_SECONDS = 5;
/** Between two refreshes, so that a storm of changes costs a few requests a second. */
const PAUSE_MS = 200;

export interface Snapshot extends Picture {
  identity: Identity;
  /** Grows with each poll, and whenever else all that is on screen may be out of date. */
  round: number;
}

export interface Status {
  snapshot?: Snapshot;
  /** Of the latest refresh. The snapshot is then older. */
  failure?: Failure | undefined;
  streaming: boolean;
}

export class Store {
  readonly status = new Cell<Status>({ streaming: false });

  private cursor = "";
  private round = 0;
  private isRefreshing = false;
  private isWanted = false;
  private timer: number | undefined;
  private unsubscribe: (() => void) | undefined;

  constructor(private readonly transport: Transport) {
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.adjust();
      else this.poll();
    });
    preferences.listen(() => this.adjust());
    this.poll();
  }

  /** Also has every open panel read its data again. */
  poll(): void {
    this.round++;
    this.schedule();
    void this.refresh();
  }

  /** Every further request would count as a failed login. */
  private get isSignedOut(): boolean {
    return this.status.value.failure?.kind === "unauthenticated";
  }

  private update(changes: Partial<Status>): void {
    this.status.set({ ...this.status.value, ...changes });
  }

  private schedule(): void {
    const { streaming, failure } = this.status.value;
    const chosen = preferences.value.refreshSeconds;
    const isBlind = failure !== undefined || (this.wantsStream() && !streaming);
    const seconds = isBlind ? Math.min(chosen, FALLBACK_POLL_SECONDS) : chosen;

    clearTimeout(this.timer);
    if (!this.isSignedOut) this.timer = window.setTimeout(() => this.poll(), seconds * 1000);
  }

  /** A browser opens six connections to a host at most, so hidden tabs must not keep theirs. */
  private wantsStream(): boolean {
    return !this.isSignedOut && (!document.hidden || preferences.value.notifications);
  }

  private adjust(): void {
    this.adjustStream();
    this.schedule();
  }

  private adjustStream(): void {
    if (this.wantsStream()) {
      this.unsubscribe ??= this.transport.subscribe({
        changed: () => void this.refresh(),
        streaming: (streaming) => this.onStreaming(streaming),
      });
    } else if (this.unsubscribe) {
      this.unsubscribe();
      this.unsubscribe = undefined;
      this.update({ streaming: false });
    }
  }

  /** What happened before a stream opened was not announced, and one that broke may mean that sermod is gone. */
  private onStreaming(streaming: boolean): void {
    if (streaming === this.status.value.streaming) return;
    this.update({ streaming });
    this.schedule();
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    this.isWanted = true;
    if (this.isRefreshing) return;

    this.isRefreshing = true;
    while (this.isWanted && !this.isSignedOut) {
      this.isWanted = false;
      await this.fetch();
      this.adjustStream();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.isRefreshing = false;
  }

  private async fetch(): Promise<void> {
    try {
      const identity = await this.transport.identity();
      const known = this.status.value.snapshot;
      // Another role sees other fields, also of rows that have not changed.
      const changes = await this.transport.changes(known?.identity.role === identity.role ? this.cursor : "");
      if (changes.full && known) this.round++;

      this.cursor = changes.cursor;
      setClock(changes.daemon.time);
      this.update({
        snapshot: { ...merge(known, changes), identity, round: this.round },
        failure: undefined,
      });
    } catch (error) {
      this.update({ failure: asFailure(error) });
      this.schedule();
    }
  }
}
