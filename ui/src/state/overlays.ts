/** What lies over the page. It belongs to no row, so it stays when a refresh takes the row away. */

import type { VNode } from "preact";

import type { Outcome } from "../api/types";
import { Cell } from "./cell";

export const dialog = new Cell<VNode | undefined>(undefined);
export const toast = new Cell<Outcome | undefined>(undefined);

export function openDialog(content: VNode): void {
  dialog.set(content);
}

export function closeDialog(): void {
  dialog.set(undefined);
}
