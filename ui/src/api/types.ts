/**
 * What sermod says, as JSON. The bus's dictionaries and the HTTP routes use the same names, and the XML in dbus/
 * says what each means. An optional member is left out when it is empty, false or unknown.
 */

/** RFC 3339 in UTC, to the second. */
export type Timestamp = string;

export type ServiceState =
  | "disabled"
  | "starting"
  | "monitored"
  | "active"
  | "collecting"
  | "warning"
  | "failed"
  | "started"
  | "stopped";

export type WatchState = "disabled" | "starting" | "ok" | "warning" | "failed" | "stale";

export type ServiceOperation = "start" | "stop" | "restart" | "reload" | "resume" | "repair" | "reap";
export type ServiceAction = ServiceOperation | "monitor" | "unmonitor";
export type OperationAction = ServiceOperation | "button" | "close_session";
export type MountAction = "mount" | "umount" | "alert";
export type WatchAction =
  "monitor" | "unmonitor" | "probe" | "expand" | "replication-start" | "pause" | "resume";

export interface Identity {
  role: "admin" | "guest";
  can_act: boolean;
  /** There is a way to become an administrator. */
  auth: boolean;
}

export interface SermoEvent {
  id: number;
  time: Timestamp;
  service?: string;
  watch?: string;
  kind: string;
  rule?: string;
  check?: string;
  action?: string;
  status?: string;
  message: string;
  caller_uid?: number;
  output?: string;
}

export interface Step {
  step: string;
  title: string;
  state: "running" | "ok" | "failed" | "unknown";
  message?: string;
}

export interface Operation {
  /** It grows with each operation of any service, for as long as sermod runs. */
  id: number;
  action: OperationAction;
  started_at: Timestamp;
  steps: Step[];
  /** These three come when it has ended. */
  finished_at?: Timestamp;
  status?: string;
  message?: string;
}

export interface Usage {
  /** Percent of all processors. */
  cpu?: number;
  memory?: number;
  /** Bytes a second. */
  io_read?: number;
  io_write?: number;
  fds?: number;
  process_count?: number;
  strays?: number;
}

export interface Service extends Usage {
  name: string;
  display_name: string;
  description?: string;
  category: string;
  backend: string;
  unit: string;
  state: ServiceState;
  state_changed_at: Timestamp;
  /** While it is failed: when that began, before any restarts that did not help. */
  failed_at?: Timestamp;
  reason?: string;
  status: "active" | "inactive" | "failed" | "paused" | "unknown";
  pid?: number;
  started_at?: Timestamp;
  enabled: boolean;
  monitored: boolean;
  monitor_source: string;
  dry_run?: boolean;
  check_health: "ok" | "warning" | "failing" | "unknown" | "paused" | "disabled";
  checks_failing: number;
  observability_ready: boolean;
  observability_missing: string[];
  /** Their names; "" is the lock without one. */
  active_locks: string[];
  operation_active: boolean;
  /** The running operation, or else the latest. */
  operation?: Operation;
  remediation_state:
    "none" | "eligible" | "cooldown" | "backoff" | "rate_limit" | "paused" | "panic" | "dry_run";
  next_eligible_at?: Timestamp;
  can_reload: boolean;
  /** The services that a start, stop or restart extends to. */
  also_apply?: string[];
  last_event?: SermoEvent;
  /** The latest event in which Sermo acted, or said why it did not. */
  last_action?: SermoEvent;
}

export interface Reading {
  field: string;
  label: string;
  value: string;
  error?: string;
  warning?: string;
}

export type Data = Record<string, string | number>;

export interface Check {
  service: string;
  check: string;
  type: string;
  ok: boolean;
  unavailable?: boolean;
  refused?: boolean;
  optional?: boolean;
  skipped?: boolean;
  /** For "condition", ok means that the problem is present. The other two have no verdict. */
  reports?: "condition" | "state" | "value";
  message: string;
  latency_ns: number;
  data?: Data;
  output?: string;
}

/** What is recorded of a check, beside its availability. */
export interface CheckSeries {
  check: string;
  metrics: string[];
  bands: string[];
}

export interface Lock {
  service: string;
  name?: string;
  reason?: string;
  owner_pid: number;
  unit?: string;
  created_at?: Timestamp;
  expires_at?: Timestamp;
  path: string;
  state: "active" | "stale" | "expired";
  stale_reason?: string;
}

export interface Process {
  pid: number;
  ppid: number;
  uid: number;
  user?: string;
  exe?: string;
  exe_previous?: string;
  cmdline?: string[];
  role?: string;
  source: string;
  delegated?: boolean;
  stray?: boolean;
  killable?: boolean;
}

export interface Rule {
  name: string;
  type: "remediation" | "guard" | "alert";
  action?: string;
  blocks?: string[];
  condition: string;
  /** Such as "for 3 cycles" or "immediate". */
  window: string;
  firing: boolean;
  /** Such as "2 of 3 cycles", while its window fills. */
  progress?: string;
  dry_run?: boolean;
}

export interface Remediation {
  cooldown_usec: number;
  /** 0 is no limit. */
  max_actions: number;
  max_actions_window_usec: number;
  recent_actions: number;
  backoff_usec?: number;
  last_action_at?: Timestamp;
  /** Why the policy holds automatic actions back now. */
  reason?: string;
}

export interface ServiceButton {
  name: string;
  label: string;
  timeout_usec: number;
  command?: string[];
}

export interface ServiceDetail extends Service {
  interval_usec: number;
  reasons: string[];
  checks: Check[];
  series: CheckSeries[];
  locks: Lock[];
  remediation: Remediation;
  rules: Rule[];
  buttons: ServiceButton[];
  processes: Process[];
  /** Why `processes` is empty, if they could not be identified. */
  processes_error?: string;
  process_totals: Usage;
}

export interface Watch {
  name: string;
  display_name: string;
  description?: string;
  category: string;
  service?: string;
  type: string;
  state: WatchState;
  state_changed_at: Timestamp;
  enabled: boolean;
  monitored: boolean;
  monitor_source: string;
  dry_run?: boolean;
  firing: boolean;
  window: string;
  progress?: string;
  interval_usec: number;
  last_checked_at?: Timestamp;
  unavailable?: boolean;
  message: string;
  readings: Reading[];
  data: Data;
  records_sla: boolean;
  metrics: string[];
  bands: string[];
  /** Those that apply now. */
  actions: WatchAction[];
  /** What "pause" must be confirmed with. */
  array?: string;
  /** The path that it can mount. */
  mount?: string;
  last_event?: SermoEvent;
  last_action?: SermoEvent;
}

export interface Mount {
  name: string;
  path: string;
  mounted: boolean;
  refcount: number;
  state: "mounted" | "unmounted" | "unknown";
}

export interface Blocker {
  pid: number;
  exe: string;
  user: string;
  holds: string[];
  killable: boolean;
}

/** What an unmount may try if the mount is busy. */
export type Insistence = Partial<Record<"kill" | "force" | "lazy", boolean>>;

export type SessionKind = "ssh" | "tmux" | "screen";

export interface UserSession {
  service: string;
  kind: SessionKind;
  user: string;
  started_at?: Timestamp;
  active_at?: Timestamp;
  /** These five are of SSH. */
  pid?: number;
  start_ticks?: number;
  terminal?: string;
  from?: string;
  replaced?: boolean;
  /** And the rest of tmux and screen. */
  check?: string;
  empty?: boolean;
  number?: number;
  session?: string;
  attached?: boolean;
  identity?: string;
}

export interface SessionList {
  sessions: UserSession[];
  problems: { service?: string; check?: string; message: string }[];
}

export interface Daemon {
  version: string;
  backend: string;
  pid: number;
  hostname: string;
  generation: number;
  started_at: Timestamp;
  /** The daemon's clock, from which ages are counted: the browser's may be wrong. */
  time: Timestamp;
  uptime_seconds: number;
  ready: boolean;
  stopping?: boolean;
  panic: boolean;
  panic_source?: string;
  panic_changed_at?: Timestamp;
  last_valid_config?: boolean;
  store_error?: string;
  workers: number;
  services: number;
  watches: number;
  monitoring: { total: number; monitored: number; paused: number };
  settings: Record<string, string>;
}

export interface Host {
  hostname: string;
  kernel: string;
  uptime_seconds: number;
  cpus?: number;
  /** Percent of all processors. */
  cpu?: number;
  load1?: number;
  load5?: number;
  load15?: number;
  memory_total?: number;
  memory_used?: number;
  swap_total?: number;
  swap_used?: number;
}

export interface Changes {
  /** To be passed to the next call. */
  cursor: string;
  /** The lists are complete, and replace what was known. Otherwise they have only what has changed. */
  full: boolean;
  services: Service[];
  /** New readings of services that are not in `services`. Each replaces all of Usage. */
  usage: (Usage & { name: string })[];
  watches: Watch[];
  last_event_id: number;
  daemon: Daemon;
  host: Host;
}

export interface Gate {
  gate: string;
  ok: boolean;
  reason?: string;
  /** It holds back automatic actions only, and not a person's. */
  automatic?: boolean;
  unknown?: boolean;
}

export interface Explanation {
  state: ServiceState;
  reasons: string[];
  gates: Gate[];
}

export interface Sla {
  up: number;
  total: number;
  down_buckets: number;
  /** Null or absent without samples. */
  ratio?: number | null;
  coverage: number;
}

export interface SlaSeries {
  since: Timestamp;
  step_usec: number;
  coverage: number;
  /** Oldest first. A bucket that was not observed is absent. */
  points: (Sla & { start: Timestamp })[];
}

export interface MetricSeries {
  since: Timestamp;
  step_usec: number;
  /** "ms", "%", "bytes", "bytes/s", "descriptors", a check's own, or "". */
  unit: string;
  summary: { count: number; avg?: number; min?: number; max?: number };
  points: { start: Timestamp; n: number; avg: number; min: number; max: number }[];
}

export interface Notifier {
  name: string;
  type: string;
  active: boolean;
  /** Why it is not active. */
  reason?: string;
  default?: boolean;
  pending: number;
  /** Why its pending messages have not gone out. */
  error?: string;
}

export interface Item {
  name: string;
  display_name: string;
  category: string;
  binary: string;
  permissions: string;
  user: string;
  group: string;
  version?: string;
  version_short: string;
  version_source: string;
  installed: boolean;
  ok: boolean;
  status: string;
  output?: string;
}

export type InventoryKind = "services" | "apps" | "libs";

export interface EventPage {
  /** Newest first. */
  events: SermoEvent[];
  next_before_id?: number;
  has_more: boolean;
}

/** A refusal is an outcome too. */
export interface Outcome {
  ok: boolean;
  message: string;
  status?: string;
  checks?: Check[];
  locks?: Lock[];
  processes?: Process[];
  cascade?: { service: string; status: string; message: string }[];
  readings?: Reading[];
  output?: string;
}
