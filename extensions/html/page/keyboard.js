import { byId } from './dom.js';

/** @param {number} step */
function focusRow(step) {
  const rows = [...byId('list', HTMLElement).querySelectorAll('summary')].filter((row) =>
    row.checkVisibility(),
  );
  const current = document.activeElement?.closest('details')?.querySelector('summary');
  rows[current ? rows.indexOf(current) + step : 0]?.focus();
}

/**
 * @param {KeyboardEvent} event
 * @param {() => void} showTests
 */
export function handleKey(event, showTests) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  if (target instanceof HTMLSelectElement) return;
  const isOnRow = target.matches('summary');
  if (target instanceof HTMLInputElement) {
    if (key !== 'ArrowDown' && key !== 'Enter') return;
    focusRow(1);
  } else if (key === '/') {
    if (byId('tests', HTMLElement).hidden) showTests();
    byId('search', HTMLInputElement).focus();
  } else if (key === 'j' || (isOnRow && key === 'ArrowDown')) {
    focusRow(1);
  } else if (key === 'k' || (isOnRow && key === 'ArrowUp')) {
    focusRow(-1);
  } else if (key === 'c') {
    const button = target.closest('.test')?.querySelector('.copy');
    if (button instanceof HTMLElement) button.click();
  } else {
    return;
  }
  event.preventDefault();
}
