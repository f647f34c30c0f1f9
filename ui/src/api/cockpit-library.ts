/** The part of Cockpit's base1/cockpit.js that the page uses. */

/** What a call rejects with. It is no Error. */
export interface BusError {
  /** Set if the channel failed. Otherwise the peer answered, with the error `name`. */
  problem: string | null;
  name?: string;
  message: string;
}

export interface BusClient {
  call(
    path: string,
    iface: string,
    method: string,
    args: unknown[],
    options: { type: string; flags?: string },
  ): PromiseLike<unknown[]>;
  subscribe(match: { path_namespace: string }, onSignal: () => void): void;
  proxy(iface: "cockpit.Superuser", path: "/superuser"): SuperuserProxy;
  addEventListener(type: "close", listener: () => void): void;
  close(): void;
}

export interface SuperuserProxy {
  /** "none", "init" while it starts, "root", or how the privileged bridge was started. */
  Current?: string;
  /** Calls back once the properties have come, or will not. */
  wait(callback: () => void): void;
  addEventListener(type: "changed", listener: () => void): void;
}

interface ClientOptions {
  bus?: "internal";
  superuser?: "require";
  /** Close the channel when the name's owner goes. */
  track?: boolean;
}

interface Cockpit {
  dbus(name: string | null, options?: ClientOptions): BusClient;
}

export const { cockpit } = window as unknown as { cockpit: Cockpit };
