/** @typedef {Node | string | false | undefined} Child */

/**
 * The only way that the page makes elements. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or just the class.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (typeof properties === 'object') Object.assign(element, properties);
  else if (properties) element.className = properties;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} "${id}".`);
  return element;
}

/**
 * A `<details>` whose content is made when it is first opened.
 * @param {string} className
 * @param {Child[]} summary
 * @param {() => Node} makeContent
 * @param {boolean} isOpen
 */
export function foldable(className, summary, makeContent, isOpen) {
  const element = make('details', { className, open: isOpen }, make('summary', '', summary));
  if (isOpen) element.append(makeContent());
  else element.addEventListener('toggle', () => element.append(makeContent()), { once: true });
  return element;
}

/**
 * Shows the first items, and a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} makeItem
 */
export function paged(items, makeItem) {
  const container = make('div', 'rows');
  const more = make('button', { className: 'more', type: 'button' });
  let shown = 0;
  /** @param {number} count */
  const extend = (count) => {
    const added = items.slice(shown, shown + count).map((item, at) => makeItem(item, shown + at));
    shown += added.length;
    container.append(...added, more);
    more.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
    return added;
  };
  more.onclick = () => extend(500)[0].querySelector('summary')?.focus();
  extend(50);
  return container;
}

/** @param {[string, Child][]} pairs Those without a value are left out. */
export function definitions(pairs) {
  const given = pairs.filter(([, value]) => value !== undefined && value !== false);
  return make(
    'dl',
    '',
    given.flatMap(([key, value]) => [make('dt', '', key), make('dd', '', value)]),
  );
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString('en');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} microseconds */
export function formatDuration(microseconds) {
  if (microseconds < 999.5) return `${Math.round(microseconds)} µs`;
  if (microseconds < 999_500) return `${(microseconds / 1e3).toPrecision(3)} ms`;
  if (microseconds < 59_950_000) return `${(microseconds / 1e6).toPrecision(3)} s`;
  const seconds = Math.round(microseconds / 1e6);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {number} bytes */
export function formatSize(bytes) {
  if (bytes < 1024) return plural(bytes, 'byte');
  return bytes < 2 ** 20
    ? `${(bytes / 1024).toFixed(1)} KiB`
    : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
