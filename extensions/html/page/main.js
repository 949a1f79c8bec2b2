import { readRun } from './data.js';
import { byId, make, plural } from './dom.js';
import { handleKey } from './keyboard.js';
import { TestList } from './list.js';
import { contextLine, notesView, proportionsView, runView, slowestView } from './overview.js';
import { Timeline } from './timeline.js';

const report = readRun(byId('data', HTMLScriptElement).text);
const testList = new TestList(report, (name, value) => {
  const state = readChoices();
  if (value) state.set(name, value);
  else state.delete(name);
  location.replace(`#${state}`);
  showView();
});
const tabs = [...document.querySelectorAll('nav a')].filter((tab) => tab instanceof HTMLElement);
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
/** @type {Timeline | undefined} */
let timeline;
/** @type {string | undefined} */
let shownHash;

function readState() {
  return new URLSearchParams(location.hash.slice(1));
}

function showView() {
  if (shownHash === location.hash) return;
  shownHash = location.hash;
  const state = readState();
  const view =
    tabs.map((tab) => tab.dataset.view).find((name) => name === state.get('view')) ?? 'tests';
  for (const tab of tabs) {
    tab.ariaCurrent = tab.dataset.view === view ? 'page' : null;
    byId(tab.dataset.view ?? '', HTMLElement).hidden = tab.dataset.view !== view;
  }
  const section = byId(view, HTMLElement);
  if (view === 'tests') testList.show(state);
  if (section.hasChildNodes()) return;
  if (view === 'run') section.append(runView(report));
  else section.append((timeline = new Timeline(report)).element, slowestView(report));
}

function showNotes() {
  const { notes = [], attachments = [] } = report.data;
  // A retry repeats its test's warnings.
  const distinct = new Map(notes.map((note) => [note.text, note]));
  const urgent = [...distinct.values()].sort((a, b) => (b.severity ?? 0) - (a.severity ?? 0));
  byId('notes', HTMLElement).append(...notesView(urgent.slice(0, 3)));
  const tab = tabs.find(({ dataset }) => dataset.view === 'run');
  if (notes.length > 0) tab?.append(make('span', 'tag', plural(notes.length, 'note')));
  if (attachments.length > 0) tab?.append(make('span', 'tag', plural(attachments.length, 'file')));
}

/** The state without the link to a test, which any other choice ends. */
function readChoices() {
  const state = readState();
  for (const link of ['test', 'in']) state.delete(link);
  return state;
}

/** @param {string} view */
function openView(view) {
  const state = readChoices();
  state.set('view', view);
  location.hash = `${state}`;
  showView();
}

for (const tab of tabs) {
  tab.onclick = (event) => {
    event.preventDefault();
    openView(tab.dataset.view ?? '');
  };
}
byId('theme', HTMLElement).onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark.matches;
  style.colorScheme = isDark ? 'light' : 'dark';
  timeline?.draw();
};
prefersDark.onchange = () => timeline?.draw();
addEventListener('hashchange', showView);
addEventListener('keydown', (event) => handleKey(event, () => openView('tests')));

byId('counts', HTMLElement).after(proportionsView(report));
byId('context', HTMLElement).append(contextLine(report.data));
showNotes();
showView();
byId('unscripted', HTMLElement).remove();
byId('app', HTMLElement).hidden = false;
