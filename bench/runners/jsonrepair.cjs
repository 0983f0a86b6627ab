// The runner for jsonrepair: `node jsonrepair.cjs WORKLOAD`, as in common/runner.h.
const fs = require("node:fs");
const readline = require("node:readline");
const { jsonrepair } = require("jsonrepair");

const replies = fs
  .readFileSync(process.argv[2], "utf8")
  .split("\0")
  .filter((record) => /^\d/.test(record))
  .map((record) => Buffer.from(record.slice(record.indexOf(" ") + 1)).toString());

function mark(reply) {
  try {
    return jsonrepair(reply) ? "1" : "0";
  } catch {
    return "?";
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const deadline = performance.now() + Number(line.split(" ")[1]) * 1000;
  let best = Infinity;
  let marks;
  do {
    const start = performance.now();
    marks = replies.map(mark);
    best = Math.min(best, performance.now() - start);
  } while (performance.now() < deadline);
  console.log(`${Math.round(best * 1e6)} ${marks.join("")}`);
});
