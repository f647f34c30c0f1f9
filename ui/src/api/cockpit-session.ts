/** Keeps a link to sermod, follows Cockpit's administrative access, and chooses as whom each call is made. */

import { cockpit } from "./cockpit-library";
import { Link, type Method } from "./cockpit-link";
import { Failure, type FailureKind, type Listener } from "./transport";

const MERGE_MSEC = 100;
const RECONNECT_MSEC = 2000;
/** sermod allows a user 16 calls at once. The rest are for operations, which take minutes, and other tabs. */
const READS_MAX = 6;

export const LIMITED_ACCESS_HINT = "Turn on administrative access in Cockpit's top bar.";

export function hasFailed(error: unknown, kind: FailureKind): error is Failure {
  return error instanceof Failure && error.kind === kind;
}

export class Session {
  private readonly superuser = cockpit
    .dbus(null, { bus: "internal" })
    .proxy("cockpit.Superuser", "/superuser");
  private readonly listeners = new Set<Listener>();
  private readonly waitingReads: (() => void)[] = [];
  private reads = 0;
  private link = this.connect(true);
  private isLive = false;
  private isAnnouncing = false;

  /** Until then, isAdmin is false for everyone. */
  readonly knowsAccess = new Promise<void>((resolve) => this.superuser.wait(() => resolve()));

  constructor() {
    this.superuser.addEventListener("changed", () => {
      this.announce();
    });
  }

  get isAdmin(): boolean {
    const { Current = "none" } = this.superuser;
    return Current !== "none" && Current !== "init";
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    listener.streaming(this.isLive);
    return () => this.listeners.delete(listener);
  }

  /** With administrative access it is made as root, who also sees arguments and output. */
  async read(method: Method): Promise<unknown[]> {
    if (this.reads < READS_MAX) this.reads++;
    else await new Promise<void>((resolve) => this.waitingReads.push(resolve));
    try {
      const link = await this.link;
      if (!this.isAdmin) return await link.call("user", method);
      return await link.call("root", method).catch((error: unknown) => {
        // The access may have been given up meanwhile.
        if (hasFailed(error, "unreachable")) return link.call("user", method);
        throw error;
      });
    } finally {
      const next = this.waitingReads.shift();
      if (next) next();
      else this.reads--;
    }
  }

  /** As the user, whom polkit judges. Only after a denial is it certain that nothing has happened yet. */
  async act(method: Method): Promise<unknown[]> {
    const link = await this.link;
    this.requireAdmin();
    try {
      return await link.call("user", method);
    } catch (error) {
      if (!hasFailed(error, "denied")) throw error;
      this.requireAdmin();
      return link.call("root", method);
    }
  }

  private requireAdmin(): void {
    if (!this.isAdmin) throw new Failure("denied", LIMITED_ACCESS_HINT);
  }

  private connect(mayStart: boolean): Promise<Link> {
    const reconnect = () => {
      this.setLive(false);
      setTimeout(() => {
        this.link = this.connect(false);
      }, RECONNECT_MSEC);
    };
    const link = Link.open(mayStart, {
      signalled: () => {
        this.announce();
      },
      closed: reconnect,
    });
    link.then(() => {
      this.setLive(true);
    }, reconnect);
    return link;
  }

  private setLive(isLive: boolean): void {
    this.isLive = isLive;
    for (const listener of this.listeners) listener.streaming(isLive);
    this.announce();
  }

  private announce(): void {
    if (this.isAnnouncing) return;
    this.isAnnouncing = true;
    setTimeout(() => {
      this.isAnnouncing = false;
      for (const listener of this.listeners) listener.changed();
    }, MERGE_MSEC);
  }
}
