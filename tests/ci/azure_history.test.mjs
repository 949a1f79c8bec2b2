import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { azureCommands, named } from './agents.mjs';
import { until } from './job.mjs';
import { Service } from './service.mjs';

const history = (days = 14) => ['--report-azdo', `--report-azdo-flaky-history=${days}`];

/** For each annotated test of the suite Script, its level and label. */
function verdicts(log) {
  const issues = named(azureCommands(log), 'task.logissue').filter((each) => each.sourcepath);
  return Object.fromEntries(
    issues.map(({ type, message }) => [
      message.match(/^Script\.(\S+)/)[1],
      `${type} ${message.match(/ \[([^\]]*)\]$/)?.[1] ?? 'without label'}`,
    ]),
  );
}

/** Each test's past is a letter for each day, oldest first: Passed, Failed or Skipped. */
function addDays(service, pasts, more) {
  const outcomes = { P: 'Passed', F: 'Failed', S: 'NotExecuted' };
  const days = Object.values(pasts)[0].length;
  for (let day = 0; day < days; ++day) {
    const tests = Object.entries(pasts).map(([name, past]) => [name, outcomes[past[day]]]);
    service.addRun(days - day - 0.5, Object.fromEntries(tests), more);
  }
}

describe('history', { concurrency: 4 }, () => {
  test('labels failures on the console, in annotations and in reports', async (t) => {
    const service = await Service.start(t);
    service.runsInAPage = 3;
    addDays(service, {
      Good: 'FPFPPPPPPPPPPPPPP',
      Flaky: 'PPPPFPPPSPPFPPPFP',
      Broken: 'PPPPPPPPPPPPPPPFF',
    });
    const job = service.job(t, { NO_COLOR: '1' });
    const script = 'Good=fail Flaky=fail Broken=fail New=crash';
    const reports = ['--report-junit', '--report-junit-filename=r.xml'];
    const { log } = await job.tests(script, [...history(), ...reports]);
    const expected = {
      Good: 'error REGRESSION',
      New: 'error REGRESSION',
      Flaky: 'error flaky: failed 3/13 in last 14d',
      Broken: 'error failing: failed 2/14 in last 14d',
    };
    assert.deepEqual(verdicts(log), expected);
    assert.match(log, /^ *(failed )?Script.Flaky .*\[flaky: failed 3\/13 in last 14d\]/m);
    assert.match(job.read('results/r.xml'), /\[flaky: failed 3\/13 in last 14d\]/);

    const demoting = [...history(), '--report-azdo-demote-known-flaky'];
    const demoted = { ...expected, Flaky: expected.Flaky.replace('error', 'warning') };
    const alone = await job.tests('Flaky=fail', [...demoting, '--in-process']);
    assert.deepEqual([alone.code, verdicts(alone.log)], [2, { Flaky: demoted.Flaky }]);
    assert.equal((await job.tests('Flaky=fail', [...history(), '--allow-known-flaky'])).code, 0);

    await job.tests(script, [...reports, '--crashdump']);
    assert.deepEqual(verdicts((await job.merge(['results', ...demoting])).log), demoted);
  });

  test('counts only earlier runs of this pipeline, branch, executable and configuration', async (t) => {
    const service = await Service.start(t);
    const flaky = { A: 'FPFP' };
    addDays(service, flaky, { branch: 'refs/pull/9/merge' });
    addDays(service, flaky, { definition: '8' });
    addDays(service, flaky, { build: { id: '500' } });
    addDays(service, flaky, { buildConfiguration: { flavor: 'Debug' } });
    const job = service.job(t, {
      BUILD_SOURCEBRANCH: 'refs/pull/9/merge',
      SYSTEM_PULLREQUEST_TARGETBRANCH: 'main',
    });
    service.addRun(1, { A: { outcome: 'Failed', automatedTestStorage: 'other' } });
    const { log } = await job.tests('A=fail', [...history(), '--configuration=Release']);
    assert.deepEqual(verdicts(log), { A: 'error REGRESSION' });
  });

  test('gives no label without any run, and reads 90 days and long runs whole', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t);
    const many = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`T${n}`, 'Passed']));
    service.addRun(89, { ...many, A: 'Failed' });
    assert.deepEqual(verdicts((await job.tests('A=fail', history())).log), {
      A: 'error without label',
    });
    assert.deepEqual(verdicts((await job.tests('A=fail', history(90))).log), {
      A: 'error failing: failed 1/1 in last 90d',
    });
  });

  test('finds what was published: a pass on retry, or both outcomes with one build', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t);
    const publish = ['--publish-azdo-test-results'];
    await job.tests('A=flake', [...publish, '--retry-failed-tests=1'], { BUILD_BUILDID: '1' });
    await job.tests('B=flake', publish, { BUILD_BUILDID: '2' });
    await job.tests('B=flake', publish, { BUILD_BUILDID: '3' });
    assert.deepEqual(verdicts((await job.tests('A=fail B=fail', history())).log), {
      A: 'error flaky: failed 1/1 in last 14d',
      B: 'error flaky: failed 1/2 in last 14d',
    });
  });

  test('waits as Retry-After says, also after a success', async (t) => {
    const service = await Service.start(t);
    addDays(service, { A: 'PF' });
    const replies = [
      { status: 429, headers: { 'Retry-After': 2 } },
      { headers: { 'Retry-After': 1 } },
    ];
    service.interfere = () => replies.shift();
    const { log } = await service.job(t).tests('A=fail', history(7));
    assert.deepEqual(verdicts(log), { A: 'error failing: failed 1/2 in last 7d' });
    assert.equal(service.requests.filter(({ route }) => route === 'GET runs').length, 2);
  });

  test('loads while the tests run, and uses the newest runs if it cannot finish', async (t) => {
    const service = await Service.start(t);
    addDays(service, { A: 'PPPPF' });
    service.interfere = ({ url }) => (url.pathname.endsWith('/3/results') ? 'hang' : undefined);
    const job = service.job(t);
    const step = job.startTests('W=wait A=fail', history());
    await job.waitingHost();
    await until('the service hangs', () => service.requests.length === 4);
    job.release();
    const { code, log } = await step.ended;
    assert.equal(code, 2);
    assert.deepEqual(verdicts(log), { A: 'error failing: failed 1/2 in last 14d' });
    assert.match(
      log,
      /history before the newest 2 runs, because the service did not answer in time/,
    );
  });

  for (const [name, usual, samples, isSlow] of [
    ['a test far beyond its past is slow', 50, 3, true],
    ['a test that always takes long is not', 300_000, 3, false],
    ['nor is one with too few samples', 50, 2, false],
  ]) {
    test(name, async (t) => {
      const service = await Service.start(t);
      for (let day = 1; day <= samples; ++day) {
        service.addRun(day, { A: { outcome: 'Passed', durationInMs: usual } });
      }
      const job = service.job(t, { GITHUB_ACTIONS: 'true' });
      const option = '--report-azdo-slow-test-history';
      const step = job.startTests('A=wait', [
        ...['--report-azdo', `${option}=7`, `${option}-min-sample=3`, `${option}-multiplier=4`],
        ...['--report-azdo-summary=s.md', '--report-gh', '--report-gh-slow-test-threshold=1'],
      ]);
      const alert = /\[slow\] still running after \S+: Script.A {2}\(usually 50ms, samples = 3\)/;
      await until('it has run for long', () => (isSlow ? alert : /::notice/).test(step.log));
      job.release();
      const { code, log } = await step.ended;
      assert.equal(code, 0);
      assert.equal(/\[slow\] still running after \S+: Script.A( {2}\(.*)?$/m.test(log), isSlow);
      assert.equal(
        /### Slow tests\s+- `Script.A`.*usually 50ms/.test(job.read('results/s.md')),
        isSlow,
      );
    });
  }
});
