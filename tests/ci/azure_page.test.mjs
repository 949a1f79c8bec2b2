// What --report-azdo and --report-azdo-upload-artifacts ask of the agent.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { azureCommands, named } from './agents.mjs';
import { failures, hostile, Job, markedLine, scripted, source } from './job.mjs';

const azure = (t) => new Job(t, { TF_BUILD: 'True', BUILD_SOURCESDIRECTORY: source });
const issues = (log) => named(azureCommands(log), 'task.logissue');
const tags = (log) => named(azureCommands(log), 'build.addbuildtag').map(({ message }) => message);
const uploads = (log) => named(azureCommands(log), 'artifact.upload');
const uploaded = (log) => uploads(log).map(({ message }) => path.basename(message));

test('a failure is an issue at its line', async (t) => {
  const { code, log } = await azure(t).tests('A=fail B=skip', ['--report-azdo'], {
    MESSAGE: '%0A]',
  });
  assert.equal(code, 2);
  const [{ message, ...issue }, ...rest] = azureCommands(log);
  assert.match(message, /^Script\.A \[\w+\]\nFailed\nwanted 100%; got 1,\n%0A\]$/);
  assert.deepEqual(rest, []);
  assert.deepEqual(issue, {
    name: 'task.logissue',
    type: 'error',
    sourcepath: scripted,
    linenumber: markedLine('failure'),
    columnnumber: '1',
  });
});

test('groups, severity, the summary and the limit', async (t) => {
  const job = azure(t);
  const args = [
    '--report-azdo-groups=on',
    '--report-azdo-severity=warning',
    '--report-azdo-summary',
  ];
  const { code, log } = await job.tests(failures(12), ['--report-azdo', ...args], {
    BUILD_REPOSITORY_PROVIDER: 'TfsGit',
    BUILD_REPOSITORY_URI: 'https://azure.example/p/_git/r',
    BUILD_SOURCEVERSION: 'abc',
  });
  assert.equal(code, 2);
  const commands = azureCommands(log);
  assert.deepEqual(
    commands.map(({ name, type }) => type ?? name),
    ['group', 'endgroup', ...Array(10).fill('warning'), 'task.uploadsummary'],
  );
  assert.match(log, /2 more failures are not annotated.*Script\.F10, Script\.F11/);
  assert.match(commands.at(-1).message, /results\/azdo-summary-scripted-\w+-\w+\.md$/);
  const summary = fs.readFileSync(commands.at(-1).message, 'utf8');
  assert.ok(
    summary.includes(`_git/r?path=/${scripted}&version=GCabc&line=${markedLine('failure')}&`),
  );
});

test('a filter moves a crash to the next frame', async (t) => {
  const job = azure(t);
  const line = async (...args) =>
    issues((await job.tests('A=crash', ['--report-azdo', ...args])).log).map(
      (each) => each.linenumber,
    );
  assert.deepEqual(await line(), [markedLine('crash')]);
  assert.deepEqual(
    await line('--report-azdo-stackframe-filter', 'x\\d', '(?:read|write)_\\w+\\('),
    [markedLine('caller')],
  );
});

test('a quarantined failure is a warning and tags the build once', async (t) => {
  const job = azure(t);
  job.write('quarantine', 'Script.Q*\n');
  const args = ['--report-azdo', '--report-azdo-quarantine-file', 'quarantine'];
  const { code, log } = await job.tests('Q1=fail Q2=fail A=fail', args);
  assert.equal(code, 2);
  assert.deepEqual(
    issues(log).map(({ type }) => type),
    ['error', 'warning', 'warning'],
  );
  assert.match(issues(log)[1].message, / \[quarantined\]$/);
  assert.deepEqual(tags(log), ['has-quarantined-test-failure']);
});

for (const dialect of ['platform', 'framework']) {
  test(`no test can issue a command: ${dialect}`, async (t) => {
    const args = ['--report-azdo', '--dialect', dialect];
    const { log } = await azure(t).tests('', args, { MARKUP: hostile }, 'shop');
    assert.match(log, /Succeeded/);
    assert.deepEqual(log.match(/##\w*\[[\w.]*/g), Array(2).fill('##vso[task.logissue'));
  });
}

test("this run's files are uploaded in their folders, and the build is tagged", async (t) => {
  const job = azure(t);
  job.write('results/old.txt', '');
  fs.utimesSync(job.path('results/old.txt'), 1, 1);
  const { log } = await job.tests('A=attach B=crash', [
    ...['--report-azdo-upload-artifacts', 'all', '--report-azdo-upload-artifact-name', 'Of_{asm}'],
    ...['--report-azdo-upload-artifact-exclude', '**/*.log', '--crashdump-filename', 'c.dmp'],
    ...['--crashdump', '--report-junit', '--report-junit-filename', 'r.xml'],
  ]);
  assert.deepEqual(tags(log), ['has-test-failures', 'has-crashdump']);
  assert.deepEqual(uploaded(log), ['shot.png', 'c.dmp', 'r.xml']);
  for (const { artifactname, containerfolder, message } of uploads(log)) {
    assert.equal(artifactname, 'Of_scripted');
    assert.equal(
      containerfolder,
      path.dirname(message).replace(job.path('results'), 'Of_scripted'),
    );
  }
  assert.deepEqual(issues(log), []);
});

test('tags-only uploads nothing, and knows a hang dump', async (t) => {
  const args = [
    '--report-azdo-upload-artifacts=tags-only',
    '--hangdump',
    '--hangdump-timeout=500ms',
  ];
  const { log } = await azure(t).tests('A=wait', args);
  assert.deepEqual(tags(log), ['has-test-failures', 'has-hangdump']);
  assert.deepEqual(uploads(log), []);
});

for (const type of ['Heap', 'Full']) {
  test(`a ${type} dump, and each copy of it, leaves only when it is named`, async (t) => {
    const dumps = async (...includes) => {
      const job = azure(t);
      const args = ['--report-azdo-upload-artifacts=files'];
      args.push(...includes.map((glob) => `--report-azdo-upload-artifact-include=${glob}`));
      const run = await job.tests('A=crash', [
        ...args,
        '--report-trx',
        '--crashdump',
        `--crashdump-type=${type}`,
      ]);
      const merge = await job.merge(['results', '-o', 'merged/all.trx', ...args]);
      return [run, merge].map(({ log }) => {
        const count = uploaded(log).filter((name) => name.endsWith('.dmp')).length;
        assert.equal(/Not uploaded: .*dmp \(it holds the process's memory/.test(log), count === 0);
        return count;
      });
    };
    assert.deepEqual(await dumps(), [0, 0]);
    assert.deepEqual(await dumps('**/*'), [0, 0]);
    assert.deepEqual(await dumps('**/*.dmp'), [2, 2]);
  });
}

test('it is quiet under a test runner, and outside Azure only warns', async (t) => {
  const job = azure(t);
  const args = ['--report-azdo', '--report-azdo-summary', '--publish-azdo-test-results'];
  assert.doesNotMatch((await job.tests('A=fail', args, { BAZEL_TEST: '1' })).log, /##|Azure/);
  const { code, log } = await job.tests('A=pass', args, { TF_BUILD: '' });
  assert.equal(code, 0);
  assert.match(
    log,
    /warning: Ignored outside .*--report-azdo-summary, --publish-azdo-test-results/,
  );
});

for (const [args, complaint] of [
  ['--report-azdo-summary', /needs --report-azdo/],
  ['--report-azdo --report-azdo-flaky-history=91', /from 1 to 90/],
  ['--report-azdo --report-azdo-slow-test-history-multiplier=2', /needs --report-azdo-slow/],
  ['--report-azdo --report-azdo-stackframe-filter=(', /'\(' is no valid expression/],
  ['--report-azdo --report-azdo-stackframe-filter=(a)\\1', /back-references/],
  [`--report-azdo${' --report-azdo-stackframe-filter=a'.repeat(17)}`, /at most 16/],
  ['--report-azdo-upload-artifacts=off --report-azdo-upload-artifact-name=n', /other than off/],
  [
    '--report-azdo-upload-artifacts=all --report-azdo-upload-artifact-include=a/../../b',
    /relative/,
  ],
  ['--report-azdo --report-azdo-demote-known-flaky', /needs --report-azdo-flaky-history or/],
  ['--publish-azdo-run-name=n', /needs --publish-azdo-test-results/],
]) {
  test(`refuses ${args.slice(0, 90)}`, async (t) => {
    const job = new Job(t, {});
    const words = args.split(' ');
    for (const { code, log } of [
      await job.tests('A=pass', words),
      await job.merge(['.', ...words]),
    ]) {
      assert.equal(code, 5);
      assert.match(log, complaint);
    }
  });
}
