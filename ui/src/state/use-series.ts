import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";

import { useSession, useSnapshot } from "./context";
import type { Fetched } from "./series-cache";

function useIsOnScreen(element: RefObject<Element | null>): boolean {
  const [isOnScreen, setIsOnScreen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setIsOnScreen(entries.at(-1)?.isIntersecting ?? false),
      {
        rootMargin: "100px",
      },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return isOnScreen;
}

/** Fetches history while the element is on screen. `query` names what `load` fetches. */
export function useSeries<T>(
  element: RefObject<Element | null>,
  query: unknown,
  load: () => Promise<T>,
): Fetched<T> | undefined {
  const { series } = useSession();
  const { round } = useSnapshot();
  const isOnScreen = useIsOnScreen(element);
  const key = JSON.stringify(query);
  const [, setSeen] = useState<unknown>();

  useEffect(() => {
    const catchUp = () => setSeen(series.peek(key));
    catchUp();
    return isOnScreen ? series.want(key, load, catchUp) : undefined;
  }, [series, key, isOnScreen, round]);
  return series.peek(key) as Fetched<T> | undefined;
}
