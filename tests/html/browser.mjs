// What the page's tests and its benchmark share: making reports, and a browser to open them in.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const scratch = mkdtempSync(join(tmpdir(), 'proctor-html-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

export const newFolder = () => mkdtempSync(join(scratch, 'run-'));

/** A path in the build's tests/ folder. */
export function built(path) {
  const build = process.env.PROCTOR_BUILD_DIR ?? join(import.meta.dirname, '../../build/release');
  return join(build, 'tests', path);
}

export const reportOptions = (file) => ['--report-html', '--report-html-filename', file];

/** Runs a test program to its end, and returns the path of its report. */
export function reportOf(program, env = {}, ...options) {
  const cwd = newFolder();
  const file = join(cwd, 'report.html');
  const { error } = spawnSync(built(program), [...reportOptions(file), ...options], {
    cwd,
    env,
    stdio: 'ignore',
  });
  if (error) throw error;
  return file;
}

export function stagedReport(scene, folder = newFolder()) {
  execFileSync(built('html/staged_report'), [scene, folder]);
  return join(folder, 'report.html');
}

export function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' });
  return chromium.launch({ executablePath: executablePath.trim() });
}
