import assert from "node:assert/strict";
import { test } from "node:test";

import type { Changes, Process, Service, Watch } from "../src/api/types";
import { timestamp } from "../src/logic/format";
import { merge } from "../src/logic/merge";
import { processTree } from "../src/logic/process-tree";
import { relatedAction, verdict } from "../src/logic/trouble";

function service(fields: Partial<Service>): Service {
  return {
    name: "a",
    unit: "a.service",
    state: "monitored",
    enabled: true,
    monitored: true,
    ...fields,
  } as Service;
}

function changes(fields: Partial<Changes>): Changes {
  return { full: false, services: [], usage: [], watches: [], ...fields } as Changes;
}

test("changes replace only their rows, and usage replaces all of usage", () => {
  const first = merge(
    undefined,
    changes({ full: true, services: [service({ cpu: 1, fds: 2 }), service({ name: "b" })] }),
  );
  const second = merge(first, changes({ usage: [{ name: "a", cpu: 3 }] }));
  assert.deepEqual(second.services.get("a"), service({ cpu: 3 }));
  assert.equal(second.services.get("b"), first.services.get("b"));
  assert.equal(merge(second, changes({ full: true })).services.size, 0);
});

test("the verdict is never better than the facts", () => {
  const paused = service({ state: "stopped", monitored: false });
  const watch = { state: "failed", enabled: true, monitored: true } as Watch;
  const cases: [(Service | Watch)[], string][] = [
    [[], "Nothing is monitored"],
    [[paused], "Nothing is monitored"],
    [[service({})], "Everything is healthy"],
    [[service({}), paused], "All that is monitored is healthy"],
    [[service({}), service({ state: "collecting" })], "1 service is starting"],
    [[service({ state: "warning" })], "1 service needs a look"],
    [
      [service({ state: "warning" }), service({ state: "failed" }), watch],
      "1 service and 1 watch are failing",
    ],
  ];
  for (const [subjects, headline] of cases) assert.equal(verdict(subjects).headline, headline);
});

test("an action belongs to a trouble if it came after it, or failed just before", () => {
  const belongs = (secondsBefore: number, status: string) => {
    const last_action = {
      id: 1,
      kind: "action",
      message: "",
      status,
      time: timestamp(1e6 - secondsBefore * 1000),
    };
    return relatedAction({ state_changed_at: timestamp(1e6), last_action }) !== undefined;
  };
  assert.deepEqual([belongs(0, "ok"), belongs(1, "ok"), belongs(1, "blocked")], [true, false, false]);
  assert.deepEqual([belongs(60, "postflight_failed"), belongs(61, "postflight_failed")], [true, false]);
});

test("a process follows its parent, and a loop loses none", () => {
  const parents = { 5: 9, 7: 1, 9: 1, 20: 21, 21: 20 };
  const processes = Object.entries(parents).map(([pid, ppid]) => ({ pid: Number(pid), ppid }) as Process);
  const lines = processTree(processes).map(({ process, depth }) => " ".repeat(depth) + process.pid);
  assert.deepEqual(lines, ["7", "9", " 5", "20", " 21"]);
});
