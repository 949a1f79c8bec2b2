// Runs the steps of the sample workflows that call Proctor, with one of the test programs.
import yaml from 'js-yaml';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { azureCommands, githubCommands, named } from './agents.mjs';
import { build, Job, source } from './job.mjs';
import { Service } from './service.mjs';

/** Returns a function that runs the sample's step of that name. */
function stepsOf(sample, job) {
  for (const [name, program] of [
    ['build/mytests', 'tests/programs/scripted'],
    ['proctor/bin/proctor', 'bin/proctor'],
  ]) {
    job.write(name, '');
    fs.rmSync(job.path(name));
    fs.symlinkSync(path.join(build, program), job.path(name));
  }
  const { jobs } = yaml.load(fs.readFileSync(path.join(source, 'samples', sample), 'utf8'));
  const steps = Object.values(jobs).flatMap((each) => each.steps);
  return (name, variables) => {
    const step = steps.find((each) => (each.name ?? each.displayName) === name);
    return job.start('bash', ['-c', step.run ?? step.bash], variables).ended;
  };
}

test('GitHub: shards, a merge and a history file label a regression', async (t) => {
  const job = new Job(t, { GITHUB_ACTIONS: 'true', GITHUB_REF: 'refs/heads/main' });
  const run = stepsOf('github-actions/tests.yml', job);
  const workflow = async (SCRIPT) => {
    fs.rmSync(job.path('downloads'), { recursive: true, force: true });
    fs.mkdirSync(job.path('downloads'));
    for (const SHARD of ['1', '2', '3']) {
      await run('Test', { SHARD, SCRIPT });
      fs.renameSync(job.path('results'), job.path(`downloads/results-${SHARD}`));
    }
    const { code, log } = await run('Merge');
    assert.equal(code, 0, log);
    return githubCommands(log).map(({ title, message }) => `${title} ${message.split('\n')[0]}`);
  };
  assert.deepEqual(await workflow('A=pass B=pass C=pass'), []);
  assert.deepEqual(await workflow('A=pass B=crash C=pass'), [
    'Test crashed: Script.B [REGRESSION]',
  ]);
  assert.ok(job.has('evidence/tests.html'));
});

test('Azure: the last attempt of each shard is annotated, published and uploaded', async (t) => {
  const service = await Service.start(t);
  service.addRun(1, { B: 'Passed' });
  const job = service.job(t, { SYSTEM_TOTALJOBSINPHASE: '3', PIPELINE_WORKSPACE: '.' });
  const run = stepsOf('azure-pipelines/azure-pipelines.yml', job);
  for (const artifact of ['1-1', '2-1', '3-1', '2-2']) {
    await run('Test', { SYSTEM_JOBPOSITIONINPHASE: artifact[0], SCRIPT: 'A=pass B=fail C=pass' });
    fs.renameSync(job.path('results'), job.path(`results-${artifact}`));
  }
  await run('Collect');
  const { code, log } = await run('Merge', { TESTRESULT: 'Failed' });
  assert.equal(code, 0, log);
  const messages = (name) => named(azureCommands(log), name).map(({ message }) => message);
  assert.match(messages('task.logissue').join(), /^Script\.B [^[]*\[\w+\][^[]*\[REGRESSION\]$/);
  assert.ok(messages('artifact.upload').includes(job.path('evidence/tests.html')));
  assert.deepEqual([service.runs[1].state, service.runs[1].results.length], ['Completed', 3]);
});
