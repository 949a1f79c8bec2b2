// The commands that each service's agent finds in a log.

const lines = (log) => log.split(/\r\n|\r|\n/);

function command(name, properties, message, separator, decode) {
  const pairs = properties
    .split(separator)
    .filter(Boolean)
    .map((pair) => pair.match(/^([^=]*)=?(.*)$/s))
    .map(([, key, value]) => [key, decode(value)]);
  return { name, ...Object.fromEntries(pairs), message: decode(message) };
}

const byCode = (_, code) => String.fromCharCode(parseInt(code, 16));

/** `::name` at the start of a line, and the older `##[name]` anywhere in it. */
export function githubCommands(log) {
  const decode = (text) => text.replace(/%(0D|0A|3A|2C|25)/g, byCode);
  return lines(log).flatMap((line) => {
    const found =
      line.match(/^\s*::([\w-]+) ?(.*?)::(.*)$/s) ?? line.match(/##\[(\w+)(.*?)\](.*)/s);
    return found ? [command(found[1], found[2], found[3], ',', decode)] : [];
  });
}

/** `##vso[area.name]` and `##[name]`, anywhere in a line. */
export function azureCommands(log) {
  const decode = (text) => text.replace(/%(0D|0A|3B|5D)/g, byCode).replaceAll('%AZP25', '%');
  return lines(log).flatMap((line) => {
    const found = line.match(/##(?:vso)?\[([\w.]+) ?(.*?)\](.*)/s);
    return found ? [command(found[1], found[2], found[3], ';', decode)] : [];
  });
}

export const named = (commands, name) => commands.filter((each) => each.name === name);
