import assert from "node:assert/strict";
import { test } from "node:test";

import type { Service, UserSession } from "../src/api/types";
import { commandLine } from "../src/logic/format";
import { offeredOperations, whyNot } from "../src/logic/operations";
import { countSessions } from "../src/logic/sessions";

function possible(backend: string, status: Service["status"]): string[] {
  const service = { backend, status, enabled: true, can_reload: true, strays: 1 } as Service;
  return offeredOperations(service).filter((operation) => !whyNot(service, operation));
}

test("a container has no reload and no reap, and a paused one can only be resumed", () => {
  assert.deepEqual(possible("systemd", "active"), ["restart", "stop", "reload", "reap"]);
  assert.deepEqual(possible("docker", "active"), ["restart", "stop"]);
  assert.deepEqual(possible("libvirt", "paused"), ["resume"]);
});

test("an empty server is not counted as a session", () => {
  const sessions = [{ kind: "screen" }, { kind: "ssh" }, { kind: "tmux", empty: true }, { kind: "ssh" }];
  assert.equal(countSessions(sessions as UserSession[]), "2 SSH, 1 screen");
});

test("a command shows where each argument ends", () => {
  assert.equal(commandLine(["/bin/a", "b c", "", "-d"]), '/bin/a "b c" "" -d');
});
