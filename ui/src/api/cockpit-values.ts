/** Converts between the bus's values, as Cockpit writes them, and the JSON of types.ts. */

import type { Timestamp } from "./types";

interface Variant {
  t: string;
  v: unknown;
}

type Dictionary = Record<string, Variant>;

const TIME_KEY = /^(time|since|start|.*_at)$/;

function timestamp(usec: number): Timestamp {
  return new Date(usec / 1000).toISOString().replace(/\.\d+Z$/, "Z");
}

export function usecOf(time: Timestamp | undefined): number | undefined {
  return time === undefined ? undefined : Date.parse(time) * 1000;
}

export function fromDictionary(dictionary: unknown): object {
  const members = Object.entries(dictionary as Dictionary).flatMap(([key, { t, v }]): [string, unknown][] => {
    if (t === "t" && TIME_KEY.test(key)) return v === 0 ? [] : [[key, timestamp(v as number)]];
    if (t === "a{sv}") return [[key, fromDictionary(v)]];
    return [[key, t === "aa{sv}" ? fromDictionaries(v) : v]];
  });
  return Object.fromEntries(members);
}

export function fromDictionaries(dictionaries: unknown): object[] {
  return (dictionaries as unknown[]).map(fromDictionary);
}

type Option = ["s", string | undefined] | ["b", boolean | undefined] | ["t" | "u", number | undefined];

/** An a{sv} of the options that have a value. */
export function toDictionary(options: Record<string, Option>): Dictionary {
  const given = Object.entries(options).filter(([, [, value]]) => value !== undefined && value !== "");
  return Object.fromEntries(given.map(([key, [t, v]]) => [key, { t, v }]));
}

/** As sd_bus_path_encode(): each byte but a letter, or a digit after the first, becomes _ and its hex code. */
export function pathLabel(name: string): string {
  const parts = Array.from(new TextEncoder().encode(name), (byte, index) => {
    const character = String.fromCharCode(byte);
    const isPlain = (index === 0 ? /[A-Za-z]/ : /[A-Za-z0-9]/).test(character);
    return isPlain ? character : `_${byte.toString(16).padStart(2, "0")}`;
  });
  return parts.join("") || "_";
}
