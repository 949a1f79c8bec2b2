// A stand-in for Azure DevOps on the loopback interface. It refuses what the specification and the
// documented limits forbid, and the test that started it then fails.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { Job, source } from './job.mjs';
import { breaches } from './specification.mjs';

export const token = 'eyJ0b2tlbiI6InRlc3QifQ.Zq8xK2mVw7LpR4tYb9NcH3dFj6GsA1uE5oXiW0kTz';
export const credentials = btoa(`:${token}`);
const day = 86_400_000;
const outcomes = ['Passed', 'Failed', 'NotExecuted', 'Aborted', 'Timeout', 'Error'];

function demand(condition, rule) {
  if (!condition) throw new RangeError(rule);
}

const listOf = (value) => ({ count: value.length, value });

function checkResult(result) {
  demand(outcomes.includes(result.outcome), 'the outcome is unknown');
  for (const [key, limit] of Object.entries({
    stackTrace: 1000,
    comment: 1000,
    automatedTestName: 512,
    testCaseTitle: 512,
  })) {
    demand((result[key] ?? '').length <= limit, `${key} has at most ${limit} characters`);
  }
  demand(
    Date.parse(result.completedDate) > Date.parse(result.startedDate),
    'it ends after it starts',
  );
  result.subResults?.forEach(checkResult);
}

export class Service {
  runs = [];
  requests = [];
  violations = [];
  /** May return `{status, headers, body}`, `'hang'`, or `{afterActing: status}`, for a request. */
  interfere = () => undefined;
  runsInAPage = 100;
  #quietUntil = 0;
  #continuations = new Map();

  static async start(context, tls) {
    const service = new Service();
    const serve = (request, response) => service.#serve(request, response);
    const server = tls ? https.createServer(tls, serve) : http.createServer(serve);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    service.origin = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
    context.after(() => {
      server.close();
      server.closeAllConnections();
      assert.deepEqual(service.violations, []);
    });
    return service;
  }

  /** A job of build 500 of pipeline 7, for the branch main. */
  job(context, variables) {
    return new Job(context, {
      TF_BUILD: 'True',
      BUILD_SOURCESDIRECTORY: source,
      SYSTEM_COLLECTIONURI: `${this.origin}/org/`,
      SYSTEM_TEAMPROJECT: 'My Project',
      SYSTEM_ACCESSTOKEN: token,
      SYSTEM_DEFINITIONID: '7',
      BUILD_BUILDID: '500',
      BUILD_SOURCEBRANCH: 'refs/heads/main',
      ...variables,
    });
  }

  /** Adds a finished run, in which each test of the suite Script had the outcome or result given. */
  addRun(daysAgo, tests, more = {}) {
    const results = Object.entries(tests).map(([name, result]) => ({
      automatedTestName: `Script.${name}`,
      automatedTestStorage: '/agent/_work/1/b/scripted',
      ...(typeof result === 'string' ? { outcome: result } : result),
    }));
    const completedDate = new Date(Date.now() - daysAgo * day).toISOString();
    this.#store({ state: 'Completed', completedDate, build: { id: '1' }, results, ...more });
  }

  #store(fields) {
    const id = this.runs.length + 1;
    this.runs.push({ id, definition: '7', branch: 'refs/heads/main', attachments: [], ...fields });
    return { id };
  }

  async #serve(request, response) {
    const url = new URL(request.url, this.origin);
    const content = await text(request).catch(() => '');
    const call = { method: request.method, url, time: Date.now(), headers: request.headers };
    call.route = `${call.method} ${url.pathname.split('/_apis/test/')[1]?.replace(/\d+/g, 'N')}`;
    this.requests.push(call);
    let reply = this.interfere(call) ?? {};
    if (reply === 'hang') return;
    try {
      demand(call.time >= this.#quietUntil, 'Retry-After must be obeyed');
      const body = content ? JSON.parse(content) : undefined;
      this.#check(call, body);
      if (!reply.status) {
        const { headers, ...answer } = this.#act(call, body);
        const status = reply.afterActing ?? 200;
        reply = { status, headers: { ...headers, ...reply.headers }, body: JSON.stringify(answer) };
      }
    } catch (error) {
      this.violations.push(`${call.route}: ${error.message}`);
      reply = { status: 400, body: JSON.stringify({ message: error.message }) };
    }
    const wait = Number(reply.headers?.['Retry-After']);
    if (wait) this.#quietUntil = Date.now() + wait * 1000;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  #check({ method, url, headers }, body) {
    demand(headers.authorization === `Basic ${credentials}`, 'the token is required');
    demand(url.pathname.startsWith('/org/My%20Project/_apis/test/'), 'the project is unknown');
    demand(url.searchParams.get('api-version') === '7.1', 'the version is 7.1');
    demand(!body || headers['content-type'].startsWith('application/json'), 'a body is JSON');
    const broken = [...breaches(method, url, body)];
    demand(broken.length === 0, broken.join('; '));
  }

  #act({ route, url }, body) {
    const query = Object.fromEntries(url.searchParams);
    if (route === 'GET runs') return this.#queryRuns(query);
    if (route === 'POST runs') return this.#createRun(body);
    const [runId, resultId] = url.pathname.split('/_apis/')[1].match(/\d+/g).map(Number);
    const run = this.runs[runId - 1];
    if (route === 'GET runs/N/results') {
      const [skip, top] = [Number(query.$skip ?? 0), Number(query.$top ?? 1000)];
      demand(top <= (query.detailsToInclude ? 200 : 1000), 'the page is too large');
      return listOf(run.results.slice(skip, skip + top));
    }
    demand(run.state === 'InProgress', 'the run is closed');
    if (route === 'PATCH runs/N') return { id: Object.assign(run, body).id };
    if (route.endsWith('/attachments')) {
      const owner = resultId ? run.results.find(({ id }) => id === resultId) : run;
      owner.attachments.push({ ...body, content: Buffer.from(body.stream, 'base64') });
      return { id: owner.attachments.length };
    }
    demand(body.length <= 1000, 'a batch holds at most 1,000 results');
    body.forEach(checkResult);
    const add = (fields) => {
      run.results.push({ ...fields, id: 100_000 + run.results.length, attachments: [] });
      return run.results.at(-1);
    };
    const change = (fields) => Object.assign(run.results[fields.id - 100_000], fields);
    // As in the published example, the reply does not repeat the names.
    return listOf(body.map(route.startsWith('POST') ? add : change).map(({ id }) => ({ id })));
  }

  #createRun(body) {
    demand(typeof body.build.id === 'string', 'a build id is a string');
    demand(
      body.pipelineReference.pipelineId === Number(body.build.id),
      'the pipeline is the build',
    );
    demand(body.name.length <= 256, 'the name is too long');
    return this.#store({ ...body, buildConfiguration: { flavor: body.buildFlavor }, results: [] });
  }

  #queryRuns({ continuationToken, ...query }) {
    const [from, to] = [query.minLastUpdatedDate, query.maxLastUpdatedDate].map(Date.parse);
    demand(from < to && to - from <= 7 * day, 'a range has at most 7 days');
    demand(Number(query.$top ?? 100) <= 100, 'a page has at most 100 runs');
    demand(!('$skip' in query), 'runs are paged by their token');
    const key = (token) => JSON.stringify([token, query]);
    const start = continuationToken ? this.#continuations.get(key(continuationToken)) : 0;
    demand(start !== undefined, 'the token was altered, or is of another query');
    const found = this.runs.filter((run) => {
      const time = Date.parse(run.completedDate ?? run.startDate);
      const [definition, branch] = [query.buildDefIds, query.branchName];
      return (
        time >= from &&
        time <= to &&
        (definition ?? run.definition) === run.definition &&
        (branch ?? run.branch) === run.branch
      );
    });
    const end = start + Math.min(this.runsInAPage, Number(query.$top ?? 100));
    const next = `${end};a+b/c=&d%`;
    this.#continuations.set(key(next), end);
    const page = found
      .slice(start, end)
      .map(({ id, state, build, completedDate, buildConfiguration }) => {
        return { id, state, build, completedDate, buildConfiguration, url: `${this.origin}/decoy` };
      });
    return {
      ...listOf(page),
      headers: end < found.length ? { 'x-ms-continuationtoken': next } : {},
    };
  }
}
