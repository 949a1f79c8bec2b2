// Checks a request against the OpenAPI file of Azure DevOps' Test API.
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fs from 'node:fs';
import path from 'node:path';

function load() {
  const folder = process.env.PROCTOR_SCHEMA_DIR;
  if (!folder) return undefined;
  const text = fs.readFileSync(path.join(folder, 'azure-devops-test-7.1.openapi.json'), 'utf8');
  const document = JSON.parse(text.trimStart());
  // The service ignores a misspelt member, which would hide the mistake.
  for (const model of Object.values(document.definitions)) {
    if (model.properties && !model.allOf) model.additionalProperties = false;
  }
  return document;
}

const api = load();
export const hasSpecification = api !== undefined;
const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, logger: false }));
if (api) ajv.addSchema({ definitions: api.definitions }, 'api');

/** `x-ms-paths` come first: they are the operations that a query parameter selects. */
function operationFor(method, url) {
  const routes = [...Object.entries(api['x-ms-paths']), ...Object.entries(api.paths)];
  const route = routes.find(([template, operations]) => {
    const [route, query] = template.split('?');
    const pattern = new RegExp(
      `^${route.replace(/\{\w*Id\}/g, '\\d+').replace(/\{\w+\}/g, '[^/]+')}$`,
      'i',
    );
    return (
      method in operations &&
      pattern.test(url.pathname) &&
      [...new URLSearchParams(query).keys()].every((key) => url.searchParams.has(key))
    );
  });
  return route?.[1][method];
}

function* faultsOf(parameter, value) {
  const { name, type, format } = parameter;
  if (value === null) {
    if (parameter.required) yield `${name} is required`;
  } else if (
    (type === 'integer' && !/^\d+$/.test(value)) ||
    (type === 'boolean' && !/^(true|false)$/.test(value)) ||
    (format === 'date-time' && Number.isNaN(Date.parse(value))) ||
    (parameter.enum && !parameter.enum.includes(value))
  ) {
    yield `${name} cannot be ${value}`;
  }
}

/** What the specification forbids in a request; nothing if there is no specification. */
export function* breaches(method, url, body) {
  if (!api) return;
  const operation = operationFor(method.toLowerCase(), url);
  if (!operation) return yield 'there is no such operation';
  const parameters = operation.parameters.map((each) =>
    each.$ref ? api.parameters[each.$ref.split('/').pop()] : each,
  );
  const inQuery = parameters.filter((each) => each.in === 'query');
  for (const key of url.searchParams.keys()) {
    if (!inQuery.some(({ name }) => name === key)) yield `${key} is no parameter`;
  }
  for (const each of inQuery) yield* faultsOf(each, url.searchParams.get(each.name));
  const schema = parameters.find((each) => each.in === 'body')?.schema;
  if (
    schema &&
    !ajv.validate(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')), body)
  ) {
    yield JSON.stringify(ajv.errors);
  }
}
