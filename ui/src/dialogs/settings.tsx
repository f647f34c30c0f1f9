import { useState } from "preact/hooks";

import { capital, duration } from "../logic/format";
import { Checkbox, Select, type Choice } from "../parts/controls";
import { Callout } from "../parts/notice";
import { WARN } from "../parts/status";
import { useCell } from "../state/cell";
import { useSession } from "../state/context";
import { requestNotifications } from "../state/notifications";
import { prefer, preferences, REFRESH_SECONDS, THEMES } from "../state/preferences";
import { Dialog } from "./dialog";

export function SettingsDialog() {
  const { embedded } = useSession();
  const { theme, refreshSeconds, notifications } = useCell(preferences);
  const [refusal, setRefusal] = useState<string>();

  async function setNotifications(wanted: boolean) {
    prefer({ notifications: wanted });
    const why = wanted ? await requestNotifications() : undefined;
    if (why) prefer({ notifications: false });
    setRefusal(why);
  }

  return (
    <Dialog title="Settings">
      <p class="muted">This browser keeps them.</p>
      {!embedded && (
        <Select
          labelled
          label="Theme"
          value={theme}
          choices={THEMES.map((name): Choice => [name, capital(name)])}
          onChange={(chosen) => prefer({ theme: THEMES.find((name) => name === chosen) ?? theme })}
        />
      )}
      <div class="stack tight">
        <Select
          labelled
          label="Refresh interval"
          value={String(refreshSeconds)}
          choices={REFRESH_SECONDS.map((seconds): Choice => [String(seconds), duration(seconds)])}
          onChange={(seconds) => prefer({ refreshSeconds: Number(seconds) })}
        />
        <p class="muted small">For readings such as CPU and memory. A change of state shows at once.</p>
      </div>
      <Checkbox checked={notifications} onChange={(wanted) => void setNotifications(wanted)}>
        Notify me when something fails or recovers
      </Checkbox>
      {refusal && (
        <Callout look={WARN} role="alert">
          {refusal}
        </Callout>
      )}
    </Dialog>
  );
}
