/** Numbers and times as the page writes them. Times are milliseconds since the epoch, and are shown in UTC. */

export const NOTHING = "–";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const TIME_UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** To about three digits. */
export function number(value: number): string {
  const size = Math.abs(value);
  const digits = size >= 100 ? 0 : size >= 10 ? 1 : 2;
  return value.toLocaleString("en", { maximumFractionDigits: digits });
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function bytes(value: number): string {
  let power = 0;
  while (Math.abs(value) >= 1024 ** (power + 1) && power < BYTE_UNITS.length - 1) power++;
  return `${number(value / 1024 ** power)} ${BYTE_UNITS[power] ?? ""}`;
}

export function measure(value: number | undefined, unit = ""): string {
  if (value === undefined) return NOTHING;
  if (unit === "bytes") return bytes(value);
  if (unit === "bytes/s") return `${bytes(value)}/s`;
  if (unit === "%") return `${number(value)}%`;
  return unit && unit !== "descriptors" ? `${number(value)} ${unit}` : number(value);
}

/** Rounded down, so that 100% means no failure at all. */
export function availability(up: number, total: number): string {
  if (total === 0) return NOTHING;
  return up === total ? "100%" : `${(Math.floor((up * 10_000) / total) / 100).toFixed(2)}%`;
}

/** In its largest unit and the next, such as "3h 20m". */
export function duration(seconds: number): string {
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)}ms`;
  const index = TIME_UNITS.findIndex(([, size]) => seconds >= size);
  const [major, minor] = [TIME_UNITS[index], TIME_UNITS[index + 1]];
  if (!major) return "0s";

  const text = `${Math.floor(seconds / major[1])}${major[0]}`;
  const rest = minor ? Math.floor((seconds % major[1]) / minor[1]) : 0;
  return minor && rest ? `${text} ${rest}${minor[0]}` : text;
}

export function microseconds(usec: number): string {
  return duration(usec / 1e6);
}

/** Without the seconds once there are minutes, so that the page does not twitch. */
export function age(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return duration(seconds < 60 ? seconds : seconds - (seconds % 60));
}

export function timestamp(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

export function hourAndMinute(time: number): string {
  return timestamp(time).slice(11, 16);
}

export function month(time: number): string {
  return MONTHS[new Date(time).getUTCMonth()] ?? "";
}

export function day(time: number): string {
  return `${new Date(time).getUTCDate()} ${month(time)}`;
}

export function dayAndMinute(time: number): string {
  return `${day(time)} ${hourAndMinute(time)}`;
}

/** With as much of the date as differs from today's. */
export function moment(time: number, now: number): string {
  const [then, today] = [timestamp(time), timestamp(now)];
  const clock = then.slice(11, 19);
  if (then.slice(0, 10) === today.slice(0, 10)) return clock;
  return then.slice(0, 4) === today.slice(0, 4)
    ? `${day(time)} ${clock}`
    : `${day(time)} ${then.slice(0, 4)} ${clock}`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "preflight_failed" becomes "Preflight failed". */
export function words(identifier: string): string {
  return capital(identifier.replace(/[_-]/g, " ").replace(/ pct$/, " %"));
}

/** With quotes where it would otherwise not show where an argument ends. */
export function commandLine(argv: string[]): string {
  return argv.map((word) => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}
