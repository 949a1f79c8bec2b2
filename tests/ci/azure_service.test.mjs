// The stand-in must refuse what the service refuses, or the other tests prove nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { credentials, Service } from './service.mjs';
import { hasSpecification } from './specification.mjs';

if (!hasSpecification) {
  console.log('PROCTOR_SCHEMA_DIR is not set, so no request is checked against the specification');
  process.exit(77);
}

const week = 'runs?minLastUpdatedDate=2026-01-01T00:00:00Z&maxLastUpdatedDate=2026-01-08T00:00:00Z';
const run = { name: 'r', build: { id: '5' }, pipelineReference: { pipelineId: 5 } };

for (const [request, body, complaint] of [
  [week, undefined, undefined],
  ['runs?', run, undefined],
  [week.replace('01-08', '01-09'), undefined, /at most 7 days/],
  [`${week}&definitions=7`, undefined, /definitions is no parameter/],
  [`${week}&automated=true`, undefined, /automated is no parameter/],
  [`${week}&isAutomated=yes`, undefined, /isAutomated cannot be yes/],
  [`${week}&$top=200`, undefined, /at most 100 runs/],
  [`${week}&$skip=0`, undefined, /skip is no parameter/],
  [`${week}&continuationToken=1`, undefined, /altered/],
  ['runs/1/results?continuationToken=1', undefined, /no parameter/],
  ['runs/1/results?$top=1001', undefined, /too large/],
  ['runs/1/outcomes?', undefined, /no such operation/],
  ['runs?', { ...run, startedDate: '2026-01-01T00:00:00Z' }, /startedDate/],
  ['runs?', { ...run, build: { id: 5 } }, /must be string/],
  ['runs/1/results?', [{ outcome: 'Failed', stackTrace: 'x'.repeat(1001) }], /stackTrace/],
]) {
  test(`${request} ${JSON.stringify(body)?.slice(0, 120) ?? ''}`, async (t) => {
    const service = await Service.start(t);
    service.addRun(1, {}, { state: 'InProgress' });
    const url = `${service.origin}/org/My%20Project/_apis/test/${request}&api-version=7.1`;
    const { status } = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Basic ${credentials}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    assert.equal(status, complaint ? 400 : 200);
    if (complaint) assert.match(service.violations.pop(), complaint);
  });
}
