import { visible } from './colours.js';
import { needsAttention } from './data.js';
import { byId, foldable, formatCount, formatDuration, make, paged, plural } from './dom.js';
import { filters, groupingsOf, Index, sorts } from './query.js';
import { testRow } from './row.js';

/** @import {Run, Test} from './data.js' */

const mostOpenRows = 5;

/** The view "Tests". Its state is the address's fragment, so that any view of it can be linked. */
export class TestList {
  #run;
  #index;
  #groupings;
  #search = byId('search', HTMLInputElement);
  #sort = byId('sort', HTMLSelectElement);
  #group = byId('group', HTMLSelectElement);
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();

  /**
   * @param {Run} run
   * @param {(name: string, value: string) => void} change Sets a part of the state.
   */
  constructor(run, change) {
    this.#run = run;
    this.#index = new Index(run.tests);
    this.#groupings = groupingsOf(run);
    for (const [name, { keeps }] of filters) {
      if (!run.tests.some(keeps)) continue;
      this.#buttons.set(
        name,
        make('button', { type: 'button', onclick: () => change('show', name) }),
      );
    }
    byId('filters', HTMLElement).append(...this.#buttons.values());
    for (const [name, { label }] of sorts) this.#sort.add(new Option(label, name));
    this.#group.add(new Option('No groups', ''));
    for (const name of this.#groupings.keys())
      this.#group.add(new Option(`Group by ${name}`, name));
    this.#search.oninput = () => change('q', this.#search.value);
    this.#sort.onchange = () => change('sort', this.#sort.value);
    this.#group.onchange = () => change('group', this.#group.value);
    this.#index.prepare();
  }

  /** @param {URLSearchParams} state */
  show(state) {
    const search = state.get('q') ?? '';
    if (this.#search.value !== search) this.#search.value = search;
    this.#sort.value = state.get('sort') ?? 'outcome';
    this.#group.value = state.get('group') ?? '';
    const uid = state.get('test');
    const filter = state.get('show') ?? 'all';
    const found = this.#index.find(search, this.#sort.value, filter);
    let { tests } = found;
    filters.forEach(([name, { label }], at) => {
      const button = this.#buttons.get(name);
      button?.replaceChildren(`${label} `, make('span', 'faint', formatCount(found.counts[at])));
      button?.setAttribute('aria-pressed', `${uid === null && name === filter}`);
    });
    if (uid !== null) {
      const executable = state.get('in');
      tests = this.#run.tests.filter(
        (test) =>
          test.uid === uid && (executable === null || (test.executable.name ?? '') === executable),
      );
    }
    this.#showStatus(tests.length, uid);
    const keyOf = uid === null && this.#groupings.get(this.#group.value);
    byId('list', HTMLElement).replaceChildren(
      keyOf ? this.#groups(tests, keyOf) : this.#rows(tests, uid !== null),
    );
  }

  /**
   * @param {number} count
   * @param {string | null} uid
   */
  #showStatus(count, uid) {
    const total = this.#run.tests.length;
    const status = byId('status', HTMLElement);
    status.hidden = count === total && total > 0;
    let text = `${formatCount(count)} of ${plural(total, 'result')}.`;
    if (count === 0)
      text = uid === null ? 'No result matches.' : `This run has no result for ${uid}.`;
    if (total === 0) status.replaceChildren('This run has no results.');
    else status.replaceChildren(`${text} `, make('a', { href: '#' }, 'Show all'));
  }

  /**
   * @param {Test[]} tests
   * @param {boolean} areLinked
   */
  #rows(tests, areLinked) {
    return paged(tests, (test, at) =>
      testRow(this.#run, test, at < mostOpenRows && (areLinked || needsAttention(test))),
    );
  }

  /**
   * @param {Test[]} tests
   * @param {(test: Test) => string | undefined} keyOf
   */
  #groups(tests, keyOf) {
    /** @type {Map<string, Test[]>} */
    const groups = new Map();
    for (const test of tests) {
      const key = keyOf(test) || '(none)';
      if (!groups.get(key)?.push(test)) groups.set(key, [test]);
    }
    return paged([...groups], ([key, members], at) => {
      const failed = members.filter((test) => test.status.style === 'failed').length;
      const summary = [
        make('span', 'name', visible(key)),
        failed > 0 && make('span', 'tag failed', `${formatCount(failed)} failed`),
        make('span', 'gist', plural(members.length, 'result')),
        make('span', 'time', formatDuration(members.reduce((sum, test) => sum + test.duration, 0))),
      ];
      const makeRows = () => paged(members, (test) => testRow(this.#run, test, false));
      return foldable(
        'group',
        summary,
        makeRows,
        groups.size === 1 || (failed > 0 && at < mostOpenRows && members.length <= 20),
      );
    });
  }
}
