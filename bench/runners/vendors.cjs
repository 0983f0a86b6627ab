// The runner for the vendors' JavaScript transforms: `node vendors.cjs TARGET loaded|text WORKLOAD`.
const fs = require("node:fs");
const readline = require("node:readline");

const [target, start, path] = process.argv.slice(2);
const transform =
  target === "openai"
    ? require("openai/lib/transform").toStrictJsonSchema
    : require("@anthropic-ai/sdk/lib/transform-json-schema").transformJSONSchema;
const texts = fs
  .readFileSync(path, "utf8")
  .split("\0")
  .filter((record) => record.startsWith("schema "))
  .map((record) => Buffer.from(record.slice(7)).toString());
const [items, run] =
  start === "text"
    ? [texts, (text) => JSON.stringify(transform(JSON.parse(text)))]
    : [texts.map((text) => JSON.parse(text)), transform];

function mark(item) {
  try {
    run(item);
    return "1";
  } catch {
    return "?";
  }
}

const marks = items.map(mark).join("");

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const deadline = performance.now() + Number(line.split(" ")[1]) * 1000;
  let best = marks.includes("?") ? 0 : Infinity;
  while (best === Infinity || (best > 0 && performance.now() < deadline)) {
    const before = performance.now();
    for (const item of items) run(item);
    best = Math.min(best, performance.now() - before);
  }
  console.log(`${Math.round(best * 1e6)} ${marks}`);
});
