/** The way to one run of sermod through Cockpit's bridges. When that run or the bus ends, so does the link. */

import { type BusClient, type BusError, cockpit } from "./cockpit-library";
import { Failure, type FailureKind } from "./transport";

export const MANAGER = "org.sermo.Manager1";
export const MANAGER_PATH = "/org/sermo/Manager1";

const DRIVER = "org.freedesktop.DBus";
const DRIVER_PATH = "/org/freedesktop/DBus";

export interface Method {
  path: string;
  iface: string;
  name: string;
  signature: string;
  args: unknown[];
}

/** By the last word of the error's name. */
const FAILURE_KINDS: Record<string, FailureKind> = {
  AccessDenied: "denied",
  InteractiveAuthorizationRequired: "denied",
  LimitsExceeded: "busy",
  NoReply: "unreachable",
  NameHasNoOwner: "unreachable",
  ServiceUnknown: "unreachable",
  NoSuchButton: "not-found",
  NoSuchCheck: "not-found",
  NoSuchMount: "not-found",
  NoSuchNotifier: "not-found",
  NoSuchService: "not-found",
  NoSuchWatch: "not-found",
  UnknownObject: "not-found",
};

function failureOf({ problem, name, message }: BusError): Failure {
  const kind = problem || !name ? "unreachable" : (FAILURE_KINDS[name.split(".").pop() ?? ""] ?? "failed");
  return new Failure(kind, kind === "unreachable" ? "The connection to sermod was lost." : message);
}

/** The unique name of the running sermod. */
async function findOwner(mayStart: boolean): Promise<string> {
  const driver = cockpit.dbus(DRIVER);
  try {
    if (mayStart) await driver.call(DRIVER_PATH, DRIVER, "StartServiceByName", [MANAGER, 0], { type: "su" });
    const [owner] = await driver.call(DRIVER_PATH, DRIVER, "GetNameOwner", [MANAGER], { type: "s" });
    return owner as string;
  } catch (error) {
    const { problem } = error as BusError;
    throw new Failure(
      "unreachable",
      problem ? "Cockpit cannot reach the system bus." : "sermod is not running.",
    );
  } finally {
    driver.close();
  }
}

export interface LinkListener {
  signalled(): void;
  closed(): void;
}

export class Link {
  private readonly user: BusClient;
  private root: BusClient | undefined;

  /** Calls go to the unique name, so that an open page never starts a sermod that somebody has stopped. */
  static async open(mayStart: boolean, listener: LinkListener): Promise<Link> {
    return new Link(await findOwner(mayStart), listener);
  }

  private constructor(
    private readonly owner: string,
    listener: LinkListener,
  ) {
    this.user = cockpit.dbus(owner, { track: true });
    this.user.subscribe({ path_namespace: MANAGER_PATH }, () => {
      listener.signalled();
    });
    this.user.addEventListener("close", () => {
      this.root?.close();
      listener.closed();
    });
  }

  async call(as: "user" | "root", { path, iface, name, signature, args }: Method): Promise<unknown[]> {
    const client = as === "user" ? this.user : (this.root ??= this.openAsRoot());
    try {
      // Without flags Cockpit lets polkit ask for a password, which its agent then has no way to get.
      return await client.call(path, iface, name, args, { type: signature, flags: "" });
    } catch (error) {
      throw failureOf(error as BusError);
    }
  }

  private openAsRoot(): BusClient {
    const client = cockpit.dbus(this.owner, { superuser: "require" });
    client.addEventListener("close", () => {
      this.root = undefined;
    });
    return client;
  }
}
