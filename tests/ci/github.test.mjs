import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { githubCommands, named } from './agents.mjs';
import {
  build,
  failures,
  hostile,
  Job,
  markedLine,
  render,
  scripted,
  source,
  until,
} from './job.mjs';

function github(t) {
  const job = new Job(t, {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: source,
    GITHUB_STEP_SUMMARY: 'summary.md',
    GITHUB_SERVER_URL: 'https://github.example',
    GITHUB_REPOSITORY: 'org/repo',
    GITHUB_SHA: 'abc123',
  });
  job.write('summary.md', '');
  return job;
}

const errors = (log) => named(githubCommands(log), 'error');

/** A JUnit report whose failures have the labels given. */
function labelled(labels) {
  const cases = labels.map(
    (label, n) => `<testcase classname="S" name="T${n}"><failure message="m"/>
      <properties><property name="proctor.label" value="${label}"/></properties></testcase>`,
  );
  return `<testsuite name="S">${cases.join('')}</testsuite>`;
}

test('a failure is annotated at its line, after the group, and summarised', async (t) => {
  const job = github(t);
  const { code, log } = await job.tests('A=pass B=fail C=skip', ['--report-gh']);
  assert.equal(code, 2);
  const [group, end, ...rest] = githubCommands(log);
  assert.match(
    `${group.name} ${group.message} ${end.name}`,
    /^group Tests: scripted \(\w+\) endgroup$/,
  );
  const line = markedLine('failure');
  assert.deepEqual(rest, [
    {
      name: 'error',
      file: scripted,
      line,
      col: '1',
      title: 'Test failed: Script.B',
      message: 'Failed\nwanted 100%; got 1,',
    },
  ]);
  assert.ok(log.indexOf('Test run summary') > log.indexOf('::endgroup::'));
  const summary = job.read('summary.md');
  assert.match(summary, /## ❌ .*\*\*Failed\*\* \| 3 \| 1 \| 1 \| 1 \|.*Script\.B.*wanted 100%/s);
  assert.ok(summary.includes(`(https://github.example/org/repo/blob/abc123/${scripted}#L${line})`));
});

test('a crash is annotated at its top frame in the repository', async (t) => {
  const job = github(t);
  const { code, log } = await job.tests('A=crash B=pass', ['--report-gh']);
  assert.equal(code, 7);
  const places = errors(log).map(({ title, file, line }) => [title, file, line]);
  assert.deepEqual(places, [['Test crashed: Script.A', scripted, markedLine('crash')]]);
  assert.match(job.read('summary.md'), /\*\*Incomplete\*\*.*crashed.*SIGSEGV.*at .*read_nothing/s);
});

test('it needs no results directory', async (t) => {
  const job = github(t);
  job.write('file', '');
  job.write('config.json', '{"platformOptions": {"resultDirectory": "file/results"}}');
  const program = `${build}/tests/programs/scripted`;
  const args = ['--report-gh', '--config-file', 'config.json'];
  const { code, log } = await job.start(program, args, { SCRIPT: 'A=crash' }).ended;
  assert.deepEqual([code, errors(log)[0].line], [7, markedLine('crash')]);
});

test('only final failures are annotated; a pass on retry is listed as flaky', async (t) => {
  const job = github(t);
  const { log } = await job.tests('A=flake B=fail', ['--report-gh', '--retry-failed-tests', '2']);
  assert.deepEqual(
    errors(log).map(({ title }) => title),
    ['Test failed: Script.B'],
  );
  assert.match(job.read('summary.md'), /### Flaky tests\s+- `Script.A` passed on attempt 2/);
});

test('a run that fails without a failed test has an error of its own', async (t) => {
  const job = github(t);
  const { log } = await job.tests('', ['--report-gh']);
  assert.deepEqual(
    errors(log).map(({ title }) => title),
    ['Test run failed (exit code 8: ZeroTests)'],
  );
  assert.match(job.read('summary.md'), /❌.*No tests/s);
});

test('the limits go to crashes first, and what is left out is said', async (t) => {
  const job = github(t);
  const { log } = await job.tests(`${failures(300)} Z=crash`, ['--report-gh'], {
    MESSAGE: 'é'.repeat(20_000),
  });
  assert.equal(errors(log).length, 10);
  assert.equal(errors(log)[0].title, 'Test crashed: Script.Z');
  assert.ok(
    errors(log).every(({ message }) => message.length <= 4096 && !message.includes('\ufffd')),
  );
  assert.match(named(githubCommands(log), 'notice')[0].message, /^291 more failures .*Script\.F9,/);
  assert.match(job.read('summary.md'), /- 51 more left out/);
});

test('a step never gets more than 1 MiB of summary', async (t) => {
  const job = github(t);
  const run = () => job.tests(failures(60), ['--report-gh'], { MESSAGE: 'x'.repeat(9000) });
  job.write('summary.md', '.'.repeat(2 ** 20 - 30_000));
  await Promise.all([run(), run(), run()]);
  assert.equal(job.read('summary.md').match(/Test Run Summary/g).length, 3);
  assert.ok(fs.statSync(job.path('summary.md')).size <= 2 ** 20);

  job.write('summary.md', '.'.repeat(2 ** 20 - 100));
  const { code, log } = await run();
  assert.equal(code, 2);
  assert.match(log, /The job summary is left out: the step's summary has reached 1 MiB/);
  assert.equal(job.read('summary.md').length, 2 ** 20 - 100);
});

test('labels decide the order and, on request, the level', async (t) => {
  const job = github(t);
  const flaky = 'flaky: failed 3/20 in last 14d';
  const failing = 'failing: failed 4/20 in last 14d';
  job.write('r.xml', labelled(['quarantined', ...Array(11).fill(flaky), failing, 'REGRESSION']));
  const levels = async (...args) => {
    const { log } = await job.merge(['r.xml', '--report-gh', ...args]);
    return githubCommands(log).map(({ name, message }) => `${name} ${message.split('\n')[0]}`);
  };
  const first = ['error [REGRESSION]', `error [${failing}]`];
  assert.deepEqual((await levels()).slice(0, -1), [
    ...first,
    ...Array(8).fill(`error [${flaky}]`),
    'warning [quarantined]',
  ]);
  assert.deepEqual((await levels('--report-gh-demote-known-flaky')).slice(0, -1), [
    ...first,
    ...Array(10).fill(`warning [${flaky}]`),
  ]);
});

for (const mode of [[], ['--parallel', '2'], ['--in-process']]) {
  for (const dialect of ['platform', 'framework']) {
    test(`no test can issue a command or add markup: ${dialect} ${mode}`, async (t) => {
      const job = github(t);
      const args = ['--report-gh', '--dialect', dialect, ...mode];
      const { log } = await job.tests('', args, { MARKUP: hostile }, 'shop');
      assert.match(log, /forged/);
      const names = githubCommands(log).map(({ name }) => name);
      assert.deepEqual(names, ['group', 'endgroup', 'error', 'error']);
      const page = render(job.read('summary.md'));
      assert.match(page, /&lt;img src=x&gt;/);
      assert.doesNotMatch(page, /<h1|<img|<\/details|href="(?!https:\/\/github.example\/)/);
      assert.match(page, /<h3>Slowest tests<\/h3>/);
    });
  }
}

test('a slow test gets notices at doubling times while it runs', async (t) => {
  const job = github(t);
  const step = job.startTests('A=wait', ['--report-gh', '--report-gh-slow-test-threshold', '0.5']);
  const notices = () => named(githubCommands(step.log), 'notice');
  await until('there are two notices', () => notices().length >= 2);
  job.release();
  assert.equal((await step.ended).code, 0);
  assert.equal(notices()[0].title, 'Slow test: Script.A');
  assert.match(notices()[1].message, /^Script.A still running after (1|2|4|8|16|32)s$/);
  assert.match(job.read('summary.md'), /## ✅.*### Slowest tests\s+- `Script.A`/s);
});

test('each part can be turned off, and none works without --report-gh', async (t) => {
  const job = github(t);
  const off = ['groups', 'annotations', 'step-summary'].map((part) => `--report-gh-${part}=off`);
  assert.deepEqual(githubCommands((await job.tests('A=fail', ['--report-gh', ...off])).log), []);
  assert.deepEqual(
    githubCommands((await job.tests('A=fail', ['--report-gh'], { GITHUB_ACTIONS: '' })).log),
    [],
  );
  assert.equal(job.read('summary.md'), '');
  assert.equal((await job.tests('A=fail', off)).code, 5);
  assert.equal((await job.merge(['.', off[1]])).code, 5);
});

test('under CTest and Bazel it is quiet, and a merge annotates once', async (t) => {
  const job = github(t);
  const launch = (name) =>
    `add_test(${name} "${build}/tests/programs/scripted" --filter-uid Script.${name}
       --report-gh --report-trx --crashdump --results-directory results)\n`;
  job.write('CTestTestfile.cmake', launch('A') + launch('B'));
  const ctest = await job.start('ctest', ['-V'], { SCRIPT: 'A=fail B=crash' }).ended;
  const bazel = await job.tests('A=fail', ['--report-gh'], { TEST_TARGET: '//:tests' });
  assert.match(ctest.log, /2 tests failed/);
  assert.doesNotMatch(ctest.log + bazel.log, /::(error|group)/);
  assert.equal(job.read('summary.md'), '');

  const { code, log } = await job.merge(['results', '--report-gh']);
  assert.equal(code, 0);
  assert.deepEqual(
    githubCommands(log).map(({ name, file, line }) => [name, file, line]),
    [
      ['error', scripted, markedLine('crash')],
      ['error', scripted, markedLine('failure')],
    ],
  );
  assert.equal(job.read('summary.md').match(/Test Run Summary/g).length, 1);
});

for (const [path, expected] of [
  ['/built/elsewhere/src/a,b.cpp', 'src/a,b.cpp'],
  ['../../src/a,b.cpp', 'src/a,b.cpp'],
  ['C:\\work\\src\\a,b.cpp', 'src/a,b.cpp'],
  ['out/_deps/fetched.cpp', undefined],
  ['vendor/submodule.cpp', undefined],
  ['/usr/include/stdio.h', undefined],
  ['src/missing.cpp', undefined],
]) {
  test(`${path} is placed at ${expected}`, async (t) => {
    const job = github(t);
    for (const file of ['.git', 'src/a,b.cpp', 'stdio.h', 'out/CMakeCache.txt'])
      job.write(file, '');
    for (const file of ['out/_deps/fetched.cpp', 'vendor/.git', 'vendor/submodule.cpp']) {
      job.write(file, '');
    }
    const failure = `<failure>${path}:3\nwrong</failure>`;
    job.write('r.xml', `<testsuite name="S"><testcase name="T">${failure}</testcase></testsuite>`);
    const { log } = await job.merge(['r.xml', '--report-gh'], { GITHUB_WORKSPACE: '' });
    assert.deepEqual(
      errors(log).map(({ file }) => file),
      [expected],
    );
  });
}
