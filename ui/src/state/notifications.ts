/** The browser's own notifications, for a failure and for its end. */

import { useEffect, useRef } from "preact/hooks";

import { subjectsOf, type Picture } from "../logic/merge";
import { href } from "../logic/route";
import { isHealthy, keyOf, reasonOf, viewOf, type Subject } from "../logic/trouble";
import { preferences } from "./preferences";

const MAX_SEPARATE = 3;

/** Resolves with why they cannot be had, if so. */
export async function requestNotifications(): Promise<string | undefined> {
  if (!("Notification" in window) || !isSecureContext)
    return "This browser offers them only over HTTPS or on localhost.";
  const permission = await Notification.requestPermission();
  return permission === "granted" ? undefined : "The browser does not allow them for this site.";
}

function show(title: string, body: string, link: string): void {
  try {
    new Notification(title, { body }).addEventListener("click", () => {
      window.focus();
      location.hash = link;
    });
  } catch {
    // Browsers on phones leave notifications to service workers.
  }
}

function announce(subjects: Subject[], what: string, hostname: string): void {
  if (subjects.length > MAX_SEPARATE) {
    const names = subjects.map((subject) => subject.display_name).join(", ");
    show(`${subjects.length} ${what} on ${hostname}`, names, href(""));
    return;
  }
  for (const subject of subjects) {
    show(
      `${subject.display_name} ${what} on ${hostname}`,
      reasonOf(subject),
      href(viewOf(subject), subject.name),
    );
  }
}

export function useNotifications(picture: Picture): void {
  // Those that have failed, and have not been healthy since.
  const failing = useRef<Set<string> | undefined>(undefined);

  useEffect(() => {
    const before = failing.current;
    const subjects = subjectsOf(picture);
    const wasFailing = (subject: Subject) => before?.has(keyOf(subject)) ?? false;
    const failed = subjects.filter((subject) => subject.state === "failed" && !wasFailing(subject));
    const recovered = subjects.filter((subject) => isHealthy(subject) && wasFailing(subject));
    const still = subjects.filter((subject) => !isHealthy(subject) && wasFailing(subject));
    failing.current = new Set([...failed, ...still].map(keyOf));

    if (!before || !preferences.value.notifications) return;
    announce(failed, "failed", picture.daemon.hostname);
    announce(recovered, "recovered", picture.daemon.hostname);
  }, [picture]);
}
