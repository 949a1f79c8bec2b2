// The token, the connection, and a service that does not answer as it should.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, test } from 'node:test';
import { Job, until } from './job.mjs';
import { credentials, Service, token } from './service.mjs';

const both = ['--report-azdo', '--report-azdo-flaky-history=7', '--publish-azdo-test-results'];

function assertSkipped({ code, log }, cause) {
  assert.equal(code, 0);
  const lines = log.split('\n').filter((line) => /Azure|##|warning|error/.test(line));
  assert.equal(lines.length, 1, log);
  assert.match(lines[0], /Skipped on Azure DevOps: history.* publishing, because/);
  assert.match(lines[0], cause);
  assertClean(log, 'the log');
}

function assertClean(bytes, what) {
  for (const secret of [token, credentials]) {
    for (let at = 0; at + 12 <= secret.length; at += 6) {
      assert.ok(!bytes.includes(secret.slice(at, at + 12)), `${what} holds a piece of the token`);
    }
  }
}

/** All that a process of this test can write to, but for a sanitizer's vast shadow. */
function memoryOf(pid) {
  const memory = fs.openSync(`/proc/${pid}/mem`);
  const ranges = fs.readFileSync(`/proc/${pid}/maps`, 'utf8').matchAll(/^(\w+)-(\w+) rw/gm);
  const parts = [...ranges].map(([, from, to]) => {
    const size = Number(BigInt(`0x${to}`) - BigInt(`0x${from}`));
    const part = Buffer.alloc(size < 2 ** 24 ? size : 0);
    fs.readSync(memory, part, 0, part.length, BigInt(`0x${from}`));
    return part;
  });
  fs.closeSync(memory);
  return Buffer.concat(parts);
}

describe('access', { concurrency: 4 }, () => {
  for (const [cause, reply] of [
    [/did not answer in time/, 'hang'],
    [/sign-in page .*HTTP 203/, { status: 203, body: '<html>Sign in</html>' }],
    [/sign-in page .*HTTP 200/, { status: 200, body: '<html>Sign in</html>' }],
    [/holds no list.*names no run/, { status: 200, body: '{"value": 3}' }],
    [/is unavailable \(HTTP 503/, { status: 503 }],
    [/throttling/, { status: 429, headers: { 'Retry-After': 'Fri, 01 Jan 2100 00:00:00 GMT' } }],
    [
      /refused the token \(HTTP 401\): \*\*\* \*\*\* ##vso\\\[/,
      { status: 401, body: JSON.stringify({ message: `${token} ${credentials}\n##vso[a.b]` }) },
    ],
  ]) {
    test(`one line says ${cause}`, async (t) => {
      const service = await Service.start(t);
      service.interfere = () => reply;
      assertSkipped(await service.job(t).tests('A=pass', both), cause);
    });
  }

  test('one line names what is missing', async (t) => {
    const service = await Service.start(t);
    for (const SYSTEM_ACCESSTOKEN of [undefined, '', '$(System.AccessToken)']) {
      const job = service.job(t, { SYSTEM_ACCESSTOKEN });
      assertSkipped(
        await job.tests('A=pass', both),
        /history and publishing, .*SYSTEM_ACCESSTOKEN is not/,
      );
      assert.equal((await job.tests('A=fail', both)).code, 2);
    }
    assert.deepEqual(service.requests, []);
  });

  test('one line says that the service drops every connection', async (t) => {
    const server = net.createServer((socket) => socket.resetAndDestroy());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close());
    const SYSTEM_COLLECTIONURI = `http://127.0.0.1:${server.address().port}/org`;
    const job = (await Service.start(t)).job(t, { SYSTEM_COLLECTIONURI });
    assertSkipped(await job.tests('A=pass', both), /cannot be reached/);
  });

  test('no redirect is followed', async (t) => {
    const [service, other] = [await Service.start(t), await Service.start(t)];
    service.interfere = () => ({ status: 307, headers: { Location: `${other.origin}/signin` } });
    assertSkipped(await service.job(t).tests('A=pass', both), /redirected/);
    assert.deepEqual(other.requests, []);
  });

  test('certificates are checked', async (t) => {
    const keys = new Job(t, {});
    const request = 'req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test';
    const address = ['-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync('openssl', [...request.split(' '), ...address], {
      cwd: keys.folder,
      stdio: 'ignore',
    });
    const service = await Service.start(t, { key: keys.read('key'), cert: keys.read('cert') });
    const job = service.job(t);
    assertSkipped(await job.tests('A=pass', both), /certificate/);
    assert.deepEqual(service.requests, []);
    for (const mode of [[], ['--in-process']]) {
      const { code } = await job.tests('A=pass', [...both, ...mode], {
        SSL_CERT_FILE: keys.path('cert'),
      });
      assert.deepEqual([code, service.runs.pop().state], [0, 'Completed']);
    }
  });

  test('the proxy variables are obeyed', async (t) => {
    const [service, proxy] = [await Service.start(t), await Service.start(t)];
    const job = service.job(t, { http_proxy: proxy.origin });
    await job.tests('A=pass', both);
    assert.deepEqual([service.runs.length, proxy.runs.length], [0, 1]);
    await job.tests('A=pass', both, { no_proxy: '127.0.0.1' });
    assert.deepEqual([service.runs.length, proxy.runs.length], [1, 1]);
  });

  for (const mode of [[], ['--parallel=2'], ['--isolation=test']]) {
    test(`no host, dump, log or report holds the token ${mode}`, async (t) => {
      const service = await Service.start(t);
      const job = service.job(t);
      const args = [...both, ...mode, '--diagnostic', '--crashdump', '--crashdump-type=Full'];
      args.push('--report-trx', '--report-ctrf', '--report-html', '--report-azdo-summary');
      const step = job.startTests('W=wait A=crash', args);
      const host = await job.waitingHost();
      await until('the service is called', () => service.requests.length > 0);
      const memory = memoryOf(host);
      assert.ok(memory.includes('SYSTEM_DEFINITIONID=7'));
      assertClean(memory, 'the host');
      for (const pid of [host, step.pid])
        assertClean(fs.readFileSync(`/proc/${pid}/environ`), 'environ');
      job.release();

      assertClean(
        (await step.ended).log + (await job.tests('', [...args, '--info'])).log,
        'the log',
      );
      const names = fs.readdirSync(job.path('results'), { recursive: true });
      assert.ok(['.dmp', '.diag', '.trx'].every((end) => names.some((name) => name.endsWith(end))));
      for (const file of names.map((name) => job.path(`results/${name}`))) {
        const status = fs.statSync(file);
        if (status.isFile() && status.size < 2 ** 28) assertClean(fs.readFileSync(file), file);
      }
    });
  }

  test('without an Azure option the tests keep the variable, and libcurl is not loaded', async (t) => {
    const job = (await Service.start(t)).job(t);
    const step = job.startTests('W=wait', ['--report-trx']);
    assert.ok(memoryOf(await job.waitingHost()).includes(`SYSTEM_ACCESSTOKEN=${token}`));
    assert.doesNotMatch(fs.readFileSync(`/proc/${step.pid}/maps`, 'utf8'), /libcurl/);
    job.release();
    await step.ended;
  });
});
