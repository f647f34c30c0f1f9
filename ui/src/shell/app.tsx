import "./app.css";

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

import { SearchDialog } from "../dialogs/search";
import { subjectsOf } from "../logic/merge";
import { isTroubled } from "../logic/trouble";
import { useCell } from "../state/cell";
import { SnapshotContext, useSession, useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { useNotifications } from "../state/notifications";
import { closeDialog, dialog, openDialog } from "../state/overlays";
import { useLoadedUserSessions, UserSessionsContext } from "../state/user-sessions";
import { Banners } from "./banners";
import { useKeptFocus } from "./focus";
import { Header } from "./header";
import { Splash } from "./splash";
import { TABS } from "./tabs";
import { useTheme } from "./theme";
import { Toast } from "./toast";
import { View } from "./view";

function useTitle(): void {
  const snapshot = useSnapshot();
  const { view, name } = useRoute();
  const troubled = subjectsOf(snapshot).filter(isTroubled).length;
  const place = name ?? TABS.find((tab) => tab.view === view)?.title ?? "Not found";
  const title = `${troubled ? `(${troubled}) ` : ""}${place} · ${snapshot.daemon.hostname} · Sermo`;
  useEffect(() => void (document.title = title), [title]);
}

function onShortcut(event: KeyboardEvent): void {
  if (event.key.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!dialog.value) openDialog(<SearchDialog />);
}

function Dashboard() {
  const { view, name } = useRoute();
  const main = useRef<HTMLElement>(null);
  const place = `${view}/${name ?? ""}`;
  const shownPlace = useRef(place);
  const sessions = useLoadedUserSessions();

  useTitle();
  useNotifications(useSnapshot());
  useKeptFocus(main);
  useLayoutEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  // Before the paint, or it could close a dialog that was opened on the new view.
  useLayoutEffect(() => {
    if (shownPlace.current === place) return;
    shownPlace.current = place;
    closeDialog();
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <UserSessionsContext.Provider value={sessions}>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Header />
      <main ref={main} class="page stack" tabIndex={-1}>
        <Banners />
        <View key={place} />
      </main>
      {useCell(dialog)}
      <Toast />
    </UserSessionsContext.Provider>
  );
}

export function App() {
  const { store, embedded } = useSession();
  const { snapshot, failure } = useCell(store.status);
  useTheme(!embedded);

  if (!snapshot) return <Splash failure={failure} />;
  return (
    <SnapshotContext.Provider value={snapshot}>
      <Dashboard />
    </SnapshotContext.Provider>
  );
}
