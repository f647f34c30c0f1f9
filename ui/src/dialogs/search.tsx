import "./search.css";

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { hasWords, matches, sort } from "../logic/listing";
import { subjectsOf } from "../logic/merge";
import { href } from "../logic/route";
import { isService, severity, viewOf, type Subject } from "../logic/trouble";
import { StateBadge } from "../parts/status";
import { useTabs, type TABS } from "../shell/tabs";
import { useSnapshot } from "../state/context";
import { closeDialog } from "../state/overlays";
import { Dialog } from "./dialog";

const MAX_RESULTS = 8;

interface Result {
  title: string;
  kind: string;
  link: string;
  subject?: Subject;
}

/** A whole name comes before the beginning of one, and that before the state. */
function closeness(subject: Subject, query: string): number {
  const names = [subject.name, subject.display_name].map((name) => name.toLowerCase());
  const fit = names.includes(query) ? 2 : names.some((name) => name.startsWith(query)) ? 1 : 0;
  return fit * 100 + severity(subject);
}

function search(subjects: Subject[], panels: typeof TABS, typed: string): Result[] {
  const query = typed.trim().toLowerCase();
  const order = { key: (subject: Subject) => closeness(subject, query), isPinned: () => false };
  const found = sort(
    subjects.filter((subject) => matches(subject, query)),
    order,
  ).slice(0, MAX_RESULTS);
  const tabs = panels.filter(({ title }) => query && hasWords(query, [title]));
  return [
    ...found.map((subject) => ({
      title: subject.display_name,
      kind: isService(subject) ? "Service" : "Watch",
      link: href(viewOf(subject), subject.name),
      subject,
    })),
    ...tabs.map(({ view, title }) => ({ title, kind: "Panel", link: href(view) })),
  ];
}

function open(result: Result | undefined): void {
  if (!result) return;
  closeDialog();
  location.hash = result.link;
}

export function SearchDialog() {
  const snapshot = useSnapshot();
  const panels = useTabs();
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(0);
  const list = useRef<HTMLUListElement>(null);
  // Not anew with each refresh, which could move another result under the finger that is about to press Enter.
  const results = useMemo(() => search(subjectsOf(snapshot), panels, query), [query]);

  useLayoutEffect(() => void list.current?.children[chosen]?.scrollIntoView({ block: "nearest" }), [chosen]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && results.length) setChosen((chosen + step + results.length) % results.length);
    if (event.key === "Enter") open(results[chosen]);
    if (step || event.key === "Enter") event.preventDefault();
  }

  function onInput(text: string) {
    setQuery(text);
    setChosen(0);
  }

  return (
    <Dialog title="Search">
      <input
        class="field search-field"
        role="combobox"
        aria-label="Service, watch or panel"
        aria-controls="search-results"
        aria-expanded={results.length > 0}
        aria-activedescendant={results.length ? `search-result-${chosen}` : undefined}
        placeholder="Service, watch or panel"
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <ul ref={list} id="search-results" role="listbox" aria-label="Results" hidden={!results.length}>
        {results.map((result, index) => (
          <li
            key={result.link}
            id={`search-result-${index}`}
            role="option"
            aria-selected={index === chosen}
            onClick={() => open(result)}
          >
            <strong>{result.title}</strong>
            <span class="muted small">{result.kind}</span>
            {result.subject && <StateBadge subject={result.subject} />}
          </li>
        ))}
      </ul>
      {!results.length && (
        <p class="muted" role="status">
          Nothing has that name.
        </p>
      )}
    </Dialog>
  );
}
