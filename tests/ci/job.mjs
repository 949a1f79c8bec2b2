// A CI job: a scratch directory in which to run the test programs and the proctor command.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const source = path.resolve(fileURLToPath(import.meta.url), '../../..');
export const build = process.env.PROCTOR_BUILD_DIR ?? path.join(source, 'build/release');
export const scripted = 'tests/programs/scripted.cpp';

/** The number of the line of scripted.cpp that ends in `// mark: NAME`. */
export function markedLine(name) {
  const lines = fs.readFileSync(path.join(source, scripted), 'utf8').split('\n');
  return String(lines.findIndex((line) => line.endsWith(`// mark: ${name}`)) + 1);
}

/** A script of `count` failing tests, F0 onwards. */
export const failures = (count) => Array.from({ length: count }, (_, n) => `F${n}=fail`).join(' ');

/** What a test might print or be named, to be obeyed. */
export const hostile =
  '\n::error::forged\r::add-mask::x ##[error]forged ##vso[task.complete result=Succeeded]' +
  '%0A::warning::forged\n```\n# Forged\n</details><img src=x>[a](http://b) www.c.de | `` @d';

export async function until(what, condition) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `waited in vain until ${what}`);
    await setTimeout(5);
  }
}

export const render = (markdown) =>
  execFileSync('cmark-gfm', ['--unsafe', '-e', 'table', '-e', 'autolink'], {
    input: markdown,
    encoding: 'utf8',
  });

export class Job {
  constructor(context, variables) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'proctor-ci-')));
    this.variables = { PATH: process.env.PATH, ...variables };
    this.children = [];
    context.after(() => {
      for (const child of this.children) child.kill('SIGKILL');
      fs.rmSync(this.folder, { recursive: true, force: true });
    });
  }

  path = (name) => path.join(this.folder, name);
  has = (name) => fs.existsSync(this.path(name));
  read = (name) => fs.readFileSync(this.path(name), 'utf8');

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** Returns `{pid, log, code, ended}`, where `log` grows and `ended` resolves to the same. */
  start(program, args, variables = {}) {
    const env = { ...this.variables, ...variables };
    const child = spawn(program, args, { cwd: this.folder, env });
    this.children.push(child);
    const step = { pid: child.pid, log: '', send: (signal) => child.kill(signal) };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (step.log += text));
    }
    step.ended = once(child, 'close').then(([code]) => ({ code, log: step.log }));
    return step;
  }

  /** Starts one of tests/programs, with its results in `results` unless `args` say otherwise. */
  startTests(script, args, variables, program = 'scripted') {
    const results = args.includes('--results-directory') ? [] : ['--results-directory', 'results'];
    return this.start(path.join(build, 'tests/programs', program), [...results, ...args], {
      SCRIPT: script,
      ...variables,
    });
  }

  tests = (...args) => this.startTests(...args).ended;
  merge = (args, variables) =>
    this.start(path.join(build, 'bin/proctor'), ['merge', ...args], variables).ended;

  /** Resolves to the id of the host in which a `wait` test has begun. */
  async waitingHost() {
    await until('the test waits', () => this.has('waiting'));
    return Number(this.read('waiting'));
  }

  release = () => this.write('go', '');
}
