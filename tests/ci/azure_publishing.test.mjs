import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { until } from './job.mjs';
import { Service } from './service.mjs';

const publish = '--publish-azdo-test-results';
const outcomes = (run) => run.results.map((each) => `${each.automatedTestName} ${each.outcome}`);
const files = (owner) => owner.attachments.map(({ fileName }) => fileName);

describe('publishing', { concurrency: 4 }, () => {
  test('sends results, attempts and attachments', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t, { AGENT_NAME: 'A1', SYSTEM_STAGENAME: 'S', SYSTEM_JOBNAME: 'J' });
    const script = 'A=pass B=attach C=skip D=flake';
    const { code, log } = await job.tests(script, [publish, '--retry-failed-tests=1']);
    assert.equal(code, 2);
    assert.ok(log.includes(`${service.origin}/org/My%20Project/_TestManagement/Runs?runId=1&`));
    assert.doesNotMatch(log, /##vso/);
    const [run, ...others] = service.runs;
    assert.deepEqual([run.state, others], ['Completed', []]);
    assert.match(run.name, /^scripted \(\w+\) on A1 \[S\/J\]$/);
    assert.deepEqual(run.pipelineReference.jobReference, { jobName: 'J', attempt: 1 });
    assert.deepEqual(outcomes(run), [
      'Script.A Passed',
      'Script.B Failed',
      'Script.C NotExecuted',
      'Script.D Passed',
    ]);
    const [, failed, , flaky] = run.results;
    assert.match(failed.errorMessage, /wanted 100%/);
    assert.deepEqual(files(failed), [
      'stdout.attempt-1.log',
      'shot.attempt-1.png',
      'stdout.attempt-2.log',
      'shot.attempt-2.png',
    ]);
    assert.deepEqual(
      failed.attachments.slice(0, 2).map(({ content }) => String(content)),
      ['output of B\n', 'pixels'],
    );
    assert.deepEqual(
      flaky.subResults.map((each) => [each.sequenceId, each.outcome]),
      [
        [1, 'Failed'],
        [2, 'Passed'],
      ],
    );
  });

  test('sends batches while tests run, and corrects a failure that passes on retry', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t, { INSTANT: '2500' });
    const step = job.startTests('A=flake W=wait', [publish, '--retry-failed-tests=1']);
    await until('the failure is there', () => service.runs[0]?.results[2500]?.outcome === 'Failed');
    job.release();
    assert.equal((await step.ended).code, 0);
    const [{ results, state }] = service.runs;
    assert.deepEqual([state, results.length], ['Completed', 2502]);
    const { outcome, errorMessage, resultGroupType } = results[2500];
    assert.deepEqual([outcome, errorMessage, resultGroupType], ['Passed', '', 'rerun']);
  });

  for (const [type, isAttached] of [
    ['Mini', true],
    ['Heap', false],
  ]) {
    test(`a crash aborts the run; its ${type} dump is attached: ${isAttached}`, async (t) => {
      const service = await Service.start(t);
      const args = [
        publish,
        '--crashdump',
        `--crashdump-type=${type}`,
        '--crashdump-filename=c.dmp',
      ];
      const { code, log } = await service.job(t).tests('A=pass B=crash C=pass', args);
      assert.equal(code, 7);
      const [run] = service.runs;
      assert.deepEqual(
        [run.state, ...outcomes(run)],
        ['Aborted', 'Script.A Passed', 'Script.B Failed'],
      );
      assert.match(run.results[1].stackTrace, /read_nothing/);
      assert.equal(files(run).includes('c.dmp'), isAttached);
      assert.equal(log.includes('Not attached: c.dmp'), !isAttached);
    });
  }

  test('a cancelled run is closed as aborted', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t);
    const step = job.startTests('A=pass W=wait', [publish]);
    await job.waitingHost();
    step.send('SIGTERM');
    assert.equal((await step.ended).code, 3);
    const [run] = service.runs;
    assert.deepEqual(
      [run.state, ...outcomes(run)],
      ['Aborted', 'Script.A Passed', 'Script.W Aborted'],
    );
  });

  test('a test has one name in a TRX, in publishing and in history', async (t) => {
    const service = await Service.start(t);
    const job = service.job(t, { MARKUP: `Map<a,b>\x01${'é'.repeat(300)}` });
    const trx = ['--report-trx', '--report-trx-filename=r.trx'];
    await job.tests('', [publish, ...trx], { BUILD_BUILDID: '1' }, 'shop');
    const method = '(//*[local-name()="TestMethod"])[1]';
    const query = `concat(${method}/@className, ".", ${method}/@name)`;
    const name = String(
      execFileSync('xmllint', ['--xpath', query, job.path('results/r.trx')]),
    ).trim();
    assert.match(name, /^Map<a;b>/);
    assert.equal(service.runs[0].results[0].automatedTestName, name);

    await job.merge(['results', publish, '--publish-azdo-run-name=Merged'], { BUILD_BUILDID: '2' });
    assert.deepEqual(
      [service.runs[1].name, outcomes(service.runs[1])],
      ['Merged', outcomes(service.runs[0])],
    );
    const { log } = await job.tests(
      '',
      ['--report-azdo', '--report-azdo-flaky-history=1'],
      {},
      'shop',
    );
    assert.match(log, /logissue.*\]Map<a,b>.*\[failing: failed 2\/2 in last 1d\]/);
  });

  for (const reply of [{ afterActing: 502 }, { status: 500 }, { status: 503 }]) {
    test(`each result arrives once after ${JSON.stringify(reply)}`, async (t) => {
      const service = await Service.start(t);
      const replies = [reply];
      service.interfere = ({ route }) =>
        route === 'POST runs/N/results' ? replies.pop() : undefined;
      const { log } = await service.job(t).tests('A=pass B=fail', [publish]);
      const [run] = service.runs;
      assert.deepEqual(
        [run.state, ...outcomes(run)],
        ['Completed', 'Script.A Passed', 'Script.B Failed'],
      );
      assert.deepEqual(files(run.results[1]), ['stdout.log']);
      assert.doesNotMatch(log, /Skipped on/);
    });
  }

  test('a rejected batch blocks no other, and the run does not pass for whole', async (t) => {
    const service = await Service.start(t);
    const replies = [{ status: 400, body: '{"message": "too odd"}' }];
    service.interfere = ({ route }) =>
      route === 'POST runs/N/results' ? replies.pop() : undefined;
    const { code, log } = await service
      .job(t)
      .tests('', [publish, '--in-process'], { INSTANT: '1200' });
    assert.equal(code, 0);
    assert.deepEqual([service.runs[0].state, service.runs[0].results.length], ['Aborted', 200]);
    assert.match(log, /publishing 1000 of 1200 results, because .*\(HTTP 400\): too odd/);
  });
});
