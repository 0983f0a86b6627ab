// `node client.cjs COMMAND [ARG...]` makes the steps on standard input, a JSON array, with the
// official client. It prints an array of their results.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function asTask(client, call) {
  const messages = client.experimental.tasks.callToolStream(call, undefined, { task: {} });
  for await (const message of messages) {
    if (message.type === "error") throw message.error;
    if (message.type === "result") return message.result;
  }
}

function take(client, step) {
  if (step.list) return client[step.list]();
  return step.task ? asTask(client, step.task) : client.callTool(step);
}

async function main() {
  const steps = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
  const [command, ...args] = process.argv.slice(2);
  const client = new Client({ name: "test", version: "1" }, { capabilities: { tasks: {} } });
  client.onerror = (error) => {
    console.error(error);
    process.exitCode = 1;
  };
  await client.connect(new StdioClientTransport({ command, args }));
  const results = [];
  for (const step of steps) {
    results.push(await take(client, step).catch((error) => ({ thrown: error.message })));
  }
  await client.close();
  console.log(JSON.stringify(results));
}

main();
