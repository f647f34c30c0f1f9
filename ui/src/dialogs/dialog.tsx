import "./dialog.css";

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { Button } from "../parts/controls";
import { closeDialog } from "../state/overlays";

interface DialogProps {
  title: string;
  /** The last one confirms, and is not there once it has. */
  buttons?: ComponentChildren;
  /** What the button that closes it says. */
  dismiss?: string;
  children: ComponentChildren;
}

/** The browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function Dialog({ title, buttons, dismiss = "Close", children }: DialogProps) {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  const foot = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  // When the button that had the focus is gone, the one that closes gets it.
  useLayoutEffect(() => {
    if (!element.current?.contains(document.activeElement)) foot.current?.querySelector("button")?.focus();
  });

  return (
    <dialog ref={element} class="dialog" aria-labelledby={id} onCancel={closeDialog}>
      <h2 id={id}>{title}</h2>
      <div class="dialog-body stack">{children}</div>
      <div ref={foot} class="dialog-foot row">
        <Button onClick={closeDialog}>{dismiss}</Button>
        {buttons}
      </div>
    </dialog>
  );
}
