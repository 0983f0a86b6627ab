import assert from "node:assert/strict";
import { test } from "node:test";
import { Tools } from "formfit";
import { z } from "zod";
import { errorOf, FORECAST } from "./support.mjs";

const tools = new Tools([
  { name: "forecast", inputSchema: FORECAST },
  {
    name: "pay.now",
    description: "Pays",
    inputSchema: z.object({
      to: z.string().refine((to) => to !== "me", "cannot be you"),
      sums: z.record(z.string(), z.int()),
    }),
    execute() {},
  },
]);
const tagged = (name, values) =>
  `<tool_call>\n${JSON.stringify({ name, arguments: values })}\n</tool_call>`;
const QWEN =
  "<think>Hm.</think>One moment.\n<tool_call>\n<function=forecast>\n<parameter=city>\n007\n</parameter>\n" +
  "<parameter=days>\n3\n</parameter>\n</function>\n</tool_call>";

test("a reply is taken apart", () => {
  const { calls, content, reasoning } = tools.parse(QWEN);
  assert.deepEqual(calls, [{ name: "forecast", arguments: { city: "007", days: 3 } }]);
  assert.deepEqual([content, reasoning], ["One moment.", "Hm."]);
});

test("the good calls can be told from the bad", () => {
  const reply =
    tagged("forecast", { city: "Cork" }) +
    tagged("pay.now", { to: "me", sums: {} }) +
    tagged("forecats", {});
  const { calls, status } = tools.tryParse(reply);
  assert.deepEqual(
    [status, ...calls.map((call) => call.status)],
    ["invalid", undefined, "invalid", "invalid"],
  );
  assert.match(calls[1].feedback, /cannot be you/);
  assert.match(errorOf(() => tools.parse(reply)).feedback, /forecast/);
});

test("a stream tells of content and calls as they come", () => {
  const told = [];
  const stream = tools.stream({
    onContent: (text) => told.push(text),
    onCall: (_, name) => told.push(`<${name}>`),
    onArgument: (_, key, value) => told.push(`<${key}=${value}>`),
  });
  for (const character of QWEN) stream.feed(character);
  assert.equal(told.join(""), "One moment.<forecast><city=007><days=3>");
  assert.deepEqual(stream.finish(), tools.parse(QWEN));
});

test("an adapted list restores its calls", () => {
  const adapted = tools.adapt("openai");
  const name = adapted.names.get("pay.now");
  const values = { to: "Ann", sums: { eur: 3 } };
  const encoded = adapted.encode("pay.now", values);
  assert.equal(adapted.definitions[1].function.name, name);
  assert.notDeepEqual(encoded, values);
  assert.deepEqual(adapted.restore(name, encoded).value, values);
  assert.deepEqual(adapted.parse(tagged(name, encoded)).calls, [
    { name: "pay.now", arguments: values },
  ]);
  assert.match(
    errorOf(() => adapted.restore(name, { ...encoded, to: "me" })).feedback,
    /cannot be you/,
  );
});

test("a form that does not exist is refused", () => {
  assert.throws(() => new Tools([], { target: "openai", form: "chats" }), /no such form: chats/);
});
