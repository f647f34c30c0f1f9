import "./processes.css";

import { useState } from "preact/hooks";

import type { ServiceDetail } from "../../api/types";
import { capital, number } from "../../logic/format";
import { processTree, type Branch } from "../../logic/process-tree";
import { Button } from "../../parts/controls";
import { Panel } from "../../parts/panel";
import { Tag } from "../../parts/status";
import { Table, type Column } from "../../parts/table";

const FIRST_ROWS = 12;
const MAX_INDENT = 8;

function Command({ process, depth }: Branch) {
  return (
    <div class={`process ${depth ? "child" : ""}`} style={{ "--depth": Math.min(depth, MAX_INDENT) }}>
      <code>{process.cmdline?.join(" ") || (process.exe ?? process.exe_previous ?? "unknown")}</code>
      {depth > 0 && <span class="unseen">child of {process.ppid}</span>}
      {process.role && <Tag>{process.role}</Tag>}
      {process.delegated && <Tag>Delegated</Tag>}
      {process.stray && <Tag tone="warn">Stray</Tag>}
      {process.exe_previous && <Tag tone="warn">Binary replaced</Tag>}
    </div>
  );
}

const COLUMNS: Column<Branch>[] = [
  { title: "Command", layout: "full", cell: (branch) => <Command {...branch} /> },
  { title: "User", layout: "snug small titled", cell: ({ process }) => process.user ?? process.uid },
  { title: "PID", layout: "figure titled", cell: ({ process }) => process.pid },
];

export function Processes({ detail: { processes, processes_error: error } }: { detail: ServiceDetail }) {
  const [showsAll, setShowsAll] = useState(false);
  const tree = processTree(processes);
  const toggle = tree.length > FIRST_ROWS && (
    <Button onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Show fewer" : `Show all ${number(tree.length)}`}
    </Button>
  );
  return (
    <Panel title="Processes" flush tools={toggle}>
      {tree.length ? (
        <Table
          label="Processes"
          columns={COLUMNS}
          rows={showsAll ? tree : tree.slice(0, FIRST_ROWS)}
          keyOf={({ process }) => process.pid}
        />
      ) : (
        <p class="panel-foot muted">{error ? capital(error) : "None is running."}</p>
      )}
    </Panel>
  );
}
