import { DAY, findRange, type Range } from "../logic/ranges";
import { href, parseRoute, type Params, type Route } from "../logic/route";
import { Cell, useCell } from "./cell";

const route = new Cell(parseRoute(location.hash));
addEventListener("hashchange", () => route.set(parseRoute(location.hash)));

export function useRoute(): Route {
  return useCell(route);
}

export function useRange(): Range {
  return findRange(useRoute().params.range) ?? DAY;
}

/** Replaces the entry in the browser's history, so that Back leaves the view rather than undo each keystroke. */
export function setParams(changes: Params): void {
  const { view, name, params } = route.value;
  location.replace(href(view, name, { ...params, ...changes }));
  route.set(parseRoute(location.hash));
}

/** A new filter begins at the first page. */
export function setFilter(changes: Params): void {
  setParams({ ...changes, page: "", before: "" });
}
