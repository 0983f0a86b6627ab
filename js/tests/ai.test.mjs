/** The real AI SDK and its providers, against a server on the loopback interface. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  generateText,
  jsonSchema,
  Output,
  stepCountIs,
  streamText,
  tool,
  wrapLanguageModel,
} from "ai";
import { formfitMiddleware } from "formfit/ai";
import { z } from "zod";

/** A reply is text, `{name, input}` for a call that the server has parsed, or `{body}`. */
function answer(response, reply, streams) {
  const call = reply.name && {
    index: 0,
    id: "call_1",
    type: "function",
    function: { name: reply.name, arguments: reply.input },
  };
  const ending = { index: 0, finish_reason: call ? "tool_calls" : "stop" };
  if (!streams) {
    const message = { role: "assistant", ...(call ? { tool_calls: [call] } : { content: reply }) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(reply.body ?? { choices: [{ ...ending, message }] }));
    return;
  }
  const deltas = call
    ? [{ tool_calls: [call] }]
    : reply.match(/.{1,5}/gs).map((content) => ({ content }));
  const choices = [...deltas.map((delta) => ({ index: 0, delta })), { ...ending, delta: {} }];
  response.setHeader("content-type", "text/event-stream");
  response.end(
    choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join(""),
  );
}

const models = {
  openai: (settings) => createOpenAI(settings).chat("gpt-4o"),
  compatible: (settings) => createOpenAICompatible({ ...settings, name: "local" })("qwen"),
  anthropic: (settings) => createAnthropic(settings)("claude-sonnet-4-5"),
  google: (settings) => createGoogleGenerativeAI(settings)("gemini-2.5-flash"),
};

async function serve(t, provider, ...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await request.toArray())));
    answer(response, replies.shift(), requests.at(-1).stream);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const model = models[provider]({
    baseURL: `http://127.0.0.1:${server.address().port}`,
    apiKey: "test",
  });
  return { requests, model: wrapLanguageModel({ model, middleware: formfitMiddleware() }) };
}

function recording(inputSchema, name = "stock") {
  const inputs = [];
  return {
    inputs,
    tools: { [name]: tool({ inputSchema, execute: (input) => inputs.push(input) }) },
  };
}

const Stock = z.object({ jars: z.record(z.string(), z.int()), note: z.string().optional() });
const StockAsJson = jsonSchema({
  type: "object",
  properties: { bin: { type: "integer" } },
  required: ["bin"],
});

const ways = {
  whole: (options) => generateText({ prompt: "Go", stopWhen: stepCountIs(3), ...options }),
  async streamed(options) {
    let failure;
    const result = streamText({
      prompt: "Go",
      stopWhen: stepCountIs(3),
      onError: ({ error }) => {
        failure = error;
      },
      ...options,
    });
    await result.consumeStream();
    if (failure) throw failure;
    return { steps: await result.steps, output: options.output && (await result.output) };
  },
};

for (const [way, run] of Object.entries(ways)) {
  test(`a call that leaked into the text is run, ${way}`, async (t) => {
    const leak =
      "One moment.\n<tool_call>\n<function=stock>\n<parameter=bin>\n7\n</parameter>\n</function>\n</tool_call>";
    const { model, requests } = await serve(t, "compatible", leak, "Done.");
    const { inputs, tools } = recording(StockAsJson);
    const { steps } = await run({ model, tools });
    assert.deepEqual(inputs, [{ bin: 7 }]);
    assert.deepEqual(
      steps.map((step) => [step.text, step.finishReason]),
      [
        ["One moment.", "tool-calls"],
        ["Done.", "stop"],
      ],
    );
    assert.equal(requests[1].messages[1].tool_calls[0].function.arguments, '{"bin":7}');
  });

  test(`broken arguments are repaired, and that is told, ${way}`, async (t) => {
    const { model } = await serve(
      t,
      "compatible",
      { name: "stock", input: "{'bin': '7',}" },
      "Done.",
    );
    const { inputs, tools } = recording(StockAsJson);
    const { steps } = await run({ model, tools });
    assert.deepEqual(inputs, [{ bin: 7 }]);
    assert.ok(
      steps[0].providerMetadata.formfit.repairs.some(({ kind }) => kind === "string_to_number"),
    );
  });

  for (const [input, feedback] of [
    ['{"bin":"many"}', /\/bin/],
    ['{"bin":9007199254740993}', /rounded/],
  ]) {
    test(`${input} runs nothing, and the model is told why, ${way}`, async (t) => {
      const { model, requests } = await serve(t, "compatible", { name: "stock", input }, "Sorry.");
      const { inputs, tools } = recording(StockAsJson);
      await run({ model, tools });
      assert.deepEqual(inputs, []);
      assert.match(requests[1].messages.at(-1).content, feedback);
    });
  }

  test(`a reshaped and renamed tool is restored, and goes back as it came, ${way}`, async (t) => {
    const sent = { jars: [{ key: "jam", value: 3 }], note: null };
    const { model, requests } = await serve(
      t,
      "openai",
      { name: "shop_stock", input: JSON.stringify(sent) },
      "Done.",
    );
    const inputSchema = jsonSchema(z.toJSONSchema(Stock));
    const { inputs, tools } = recording(inputSchema, "shop.stock");
    await run({ model, tools });
    const { name, strict, parameters } = requests[0].tools[0].function;
    assert.deepEqual([name, strict, parameters.required], ["shop_stock", true, ["jars", "note"]]);
    assert.deepEqual(inputs, [{ jars: { jam: 3 } }]);
    const earlier = requests[1].messages[1].tool_calls[0].function;
    assert.deepEqual([earlier.name, JSON.parse(earlier.arguments)], ["shop_stock", sent]);
  });

  test(`an output is restored, or refused, ${way}`, async (t) => {
    const good = '```json\n{"jars":[{"key":"jam","value":"3"}],"note":null}\n```';
    const { model } = await serve(
      t,
      "openai",
      good,
      '{"jars":[{"key":"jam","value":1},{"key":"jam","value":2}],"note":null}',
    );
    const output = Output.object({ schema: Stock });
    assert.deepEqual((await run({ model, output })).output, { jars: { jam: 3 } });
    await assert.rejects(run({ model, output }), { name: "FormfitError" });
  });
}

const parsedCalls = {
  anthropic: (input) => ({
    type: "message",
    content: [{ type: "tool_use", id: "t", name: "stock", input }],
    stop_reason: "tool_use",
    usage: { input_tokens: 1, output_tokens: 1 },
  }),
  google: (args) => ({
    candidates: [
      {
        content: { role: "model", parts: [{ functionCall: { name: "stock", args } }] },
        finishReason: "STOP",
      },
    ],
  }),
};
for (const [provider, body] of Object.entries(parsedCalls)) {
  test(`a call from ${provider} is fitted`, async (t) => {
    const { model, requests } = await serve(t, provider, { body: body({ Bin: "7" }) });
    const { inputs, tools } = recording(z.object({ bin: z.int() }));
    await generateText({ model, tools, prompt: "Go" });
    assert.deepEqual(inputs, [{ bin: 7 }]);
    assert.match(JSON.stringify(requests[0].tools), /"bin"/);
  });
}

test("each request gets its own schemas, whatever was sent before", async () => {
  const { transformParams } = formfitMiddleware();
  const send = (provider, key) => {
    const schema = { type: "object", properties: { [key]: { type: "integer" } } };
    const tools = [{ type: "function", name: "stock", inputSchema: schema }];
    const params = { prompt: [], tools, responseFormat: { type: "json", schema } };
    return transformParams({ params, model: { provider } });
  };
  for (const key of [...Array(20).keys(), 19, 0].map((number) => `bin${number}`)) {
    for (const provider of ["openai.chat", "anthropic.messages", "openai.chat"]) {
      const { tools, responseFormat } = await send(provider, key);
      for (const schema of [tools[0].inputSchema, responseFormat.schema]) {
        assert.deepEqual(Object.keys(schema.properties), [key]);
        assert.deepEqual(schema.required ?? [], provider === "openai.chat" ? [key] : []);
        delete schema.properties;
      }
    }
  }
});

test("a type's refinement is not used for another type with the same JSON Schema", async (t) => {
  const order = (owner) => z.object({ id: z.string().refine((id) => id === owner) });
  const replies = ["ann", "bo"].flatMap((id) => [
    { name: "stock", input: JSON.stringify({ id }) },
    JSON.stringify({ id }),
  ]);
  const { model } = await serve(t, "compatible", ...replies);
  for (const id of ["ann", "bo"]) {
    const { inputs, tools } = recording(order(id));
    const { output } = await ways.whole({
      model,
      tools,
      output: Output.object({ schema: order(id) }),
    });
    assert.deepEqual([inputs, output], [[{ id }], { id }]);
  }
});

test("a schema may hold a bigint", async () => {
  const schema = { type: "object", properties: { bin: { enum: [9n] } }, required: ["bin"] };
  const params = { prompt: [], responseFormat: { type: "json", schema } };
  const sent = await formfitMiddleware().transformParams({ params, model: { provider: "openai" } });
  assert.deepEqual(sent.responseFormat.schema.properties.bin.enum, [9]);
});
