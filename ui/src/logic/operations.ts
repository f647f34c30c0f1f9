/** Which operations make sense for a service now. sermod has the last word on each. */

import type { OperationAction, Service, ServiceOperation } from "../api/types";

export const PROGRESSIVE: Record<OperationAction, string> = {
  start: "Starting",
  stop: "Stopping",
  restart: "Restarting",
  reload: "Reloading",
  resume: "Resuming",
  repair: "Repairing",
  reap: "Reaping",
  button: "Running a command",
  close_session: "Closing a session",
};

/** What runs a service in place of a unit, by its backend. */
const CONTROLLED: Record<string, string> = { docker: "container", libvirt: "virtual machine" };

/** Such as "Restarting nginx", or "Closing a session of it". */
export function describeDoing(action: OperationAction, object: string): string {
  const joint = action === "button" || action === "close_session" ? " of " : " ";
  return PROGRESSIVE[action] + joint + object;
}

/** Those that its page has a button for. */
export function offeredOperations({ backend, status }: Service): ServiceOperation[] {
  if (!CONTROLLED[backend]) return ["restart", "start", "stop", "reload", "repair", "reap"];
  return status === "paused" ? ["resume"] : ["restart", "start", "stop", "resume", "repair"];
}

/** Why nothing can be asked of it, if so. */
export function whyUnavailable(service: Service): string | undefined {
  if (!service.enabled) return "The service is disabled";
  return service.operation_active ? "An operation is running" : undefined;
}

/** Why that operation does not apply, if so. */
export function whyNot(service: Service, operation: ServiceOperation): string | undefined {
  const unavailable = whyUnavailable(service);
  if (unavailable) return unavailable;
  if (service.backend === "none") return "There is no init system to ask";

  const it = `The ${CONTROLLED[service.backend] ?? "unit"}`;
  if (service.status === "paused") return operation === "resume" ? undefined : `${it} is paused`;
  switch (operation) {
    case "resume":
      return `${it} is not paused`;
    case "start":
    case "repair":
      return service.status === "active" ? `${it} is running` : undefined;
    case "stop":
    case "restart":
      return service.status === "inactive" ? `${it} is not running` : undefined;
    case "reload":
      if (!service.can_reload) return "It has no way to reload";
      return service.status === "active" ? undefined : `${it} is not running`;
    case "reap":
      return service.strays ? undefined : "It has no strays";
  }
}
