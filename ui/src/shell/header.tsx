import "./header.css";

import { PanicDialog } from "../dialogs/maintenance";
import { SearchDialog } from "../dialogs/search";
import { SettingsDialog } from "../dialogs/settings";
import logo from "../icon.svg";
import { age } from "../logic/format";
import { href } from "../logic/route";
import { countSessions } from "../logic/sessions";
import { isTroubled } from "../logic/trouble";
import { Button } from "../parts/controls";
import { Icon } from "../parts/icon";
import { BUSY, Status, Tag, WARN } from "../parts/status";
import { useCell } from "../state/cell";
import { useSession, useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { openDialog } from "../state/overlays";
import { useUserSessions } from "../state/user-sessions";
import { SignIn } from "./sign-in";
import { useTabs } from "./tabs";

function DaemonStatus() {
  const { failure, streaming } = useCell(useSession().store.status);
  const { daemon } = useSnapshot();
  if (failure) return <Status look={{ tone: "bad", icon: "offline" }} word="Offline" />;
  if (daemon.stopping) return <Status look={WARN} word="Stopping" />;
  if (!daemon.ready) return <Status look={BUSY} word="Starting" />;
  if (!streaming) return <Status look={{ tone: "plain", icon: "restart" }} word="Polling" />;
  return <Status look={{ tone: "good", icon: "pulse" }} word="Live" />;
}

function Tabs() {
  const { services, watches } = useSnapshot();
  const { view: current, params } = useRoute();
  const ailing = [...services.values()].filter(isTroubled);
  const troubled: Record<string, number> = {
    services: ailing.length,
    containers: ailing.filter(({ backend }) => backend === "docker").length,
    machines: ailing.filter(({ backend }) => backend === "libvirt").length,
    watches: [...watches.values()].filter(isTroubled).length,
  };
  return (
    <nav class="tabs" aria-label="Panels">
      {useTabs().map(({ view, title }) => (
        <a
          key={view}
          href={href(view, undefined, { range: params.range })}
          aria-current={view === current && "page"}
        >
          {title}
          {Boolean(troubled[view]) && (
            <span class="tab-count">
              {troubled[view]}
              <span class="unseen"> in trouble</span>
            </span>
          )}
        </a>
      ))}
    </nav>
  );
}

function SessionCounts() {
  const counts = countSessions(useUserSessions().value?.sessions ?? []);
  if (!counts) return null;
  return (
    <a class="session-counts muted" href={href("sessions")} aria-label={`Sessions: ${counts}`}>
      <Icon name="terminal" />
      {counts}
    </a>
  );
}

export function Header() {
  const { daemon, host, identity } = useSnapshot();
  const shortcut = navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K";
  return (
    <header class="header">
      <div class="page header-bar">
        <div class="brand">
          <img src={logo} alt="Sermo" width="26" height="26" />
          <strong>{daemon.hostname}</strong>
        </div>
        <div class="header-state row small">
          <span role="status" aria-label="Daemon">
            <DaemonStatus />
          </span>
          <span class="muted">Host up {age(host.uptime_seconds * 1000)}</span>
          <Tag>{identity.role === "admin" ? "Admin" : "Guest"}</Tag>
          {!identity.can_act && identity.auth && <SignIn />}
          <SessionCounts />
        </div>
        <div class="header-tools row">
          <button
            type="button"
            class="button search-button"
            aria-keyshortcuts="Control+K Meta+K"
            onClick={() => openDialog(<SearchDialog />)}
          >
            <Icon name="search" />
            <span class="roomy">Search</span>
            <kbd aria-hidden="true">{shortcut}</kbd>
          </button>
          {identity.can_act && (
            <Button icon="panic" onClick={() => openDialog(<PanicDialog on={!daemon.panic} />)}>
              {daemon.panic ? "End panic" : "Panic"}
            </Button>
          )}
          <Button icon="settings" label="Settings" onClick={() => openDialog(<SettingsDialog />)} />
        </div>
        <Tabs />
      </div>
    </header>
  );
}
