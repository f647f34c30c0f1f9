import type { Process } from "../api/types";

export interface Branch {
  process: Process;
  depth: number;
}

/** Each process after its parent. */
export function processTree(processes: Process[]): Branch[] {
  const sorted = [...processes].sort((a, b) => a.pid - b.pid);
  const children = new Map(sorted.map((process): [number, Process[]] => [process.pid, []]));
  for (const process of sorted) children.get(process.ppid)?.push(process);

  const branches = new Map<number, Branch>();
  const visit = (process: Process, depth: number) => {
    if (branches.has(process.pid)) return;
    branches.set(process.pid, { process, depth });
    for (const child of children.get(process.pid) ?? []) visit(child, depth + 1);
  };
  // The second round finds those that a reused PID has made their own ancestors.
  for (const process of [...sorted.filter(({ ppid }) => !children.has(ppid)), ...sorted]) visit(process, 0);
  return [...branches.values()];
}
