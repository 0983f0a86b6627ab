import {
  type Attempt,
  type CallListener,
  CallStream,
  type Convert,
  convertReply,
  type ParseOptions,
  type Reply,
  takeReply,
  validReply,
} from "./calls.js";
import type { Note } from "./errors.js";
import { type Options, type Target, textOf, writeOptions } from "./options.js";
import { type Result, resultOf } from "./result.js";
import { isStandard, type StandardJsonSchema, schemaToFit } from "./standard.js";
import { readJson } from "./values/read.js";
import { writeJson } from "./values/write.js";
import { Handle } from "./wasm/handle.js";
import type { Found, Text } from "./wasm/instance.js";

export interface ToolsOptions extends Options {
  /** Adapt the list for this provider. Calls are then restored. */
  target?: Target;
  /** How `definitions` are written. By default, as the target's own provider takes them. */
  form?: "chat" | "responses" | "messages" | "gemini" | "converse";
}

/** Tools in the form of MCP or of any provider, or an MCP `tools/list` result, or the JSON of either. */
export type ToolList = readonly object[] | { tools: readonly object[] } | string;

type Types = Map<string, StandardJsonSchema>;

/** Puts its JSON Schema in the place of a tool's zod schema, and notes the type in `types`. */
function describeTool(tool: object, types: Types): object {
  const members = Object.entries(tool).filter(
    ([, member]) => isStandard(member) || typeof member !== "function",
  );
  return Object.fromEntries(
    members.map(([key, member]) => {
      if (!isStandard(member)) {
        return [
          key,
          key === "function" && Object(member) === member ? describeTool(member, types) : member,
        ];
      }
      if (key !== "outputSchema") {
        types.set((tool as { name: string }).name, member);
      }
      return [key, schemaToFit(member)];
    }),
  );
}

/** The tools of one request. */
export class Tools {
  readonly #source: string;
  readonly #options: Options;
  readonly #handle: Handle;
  #types: Types = new Map();
  #originalNames: Map<string, string> | undefined;

  constructor(list: ToolList, { target, form, ...options }: ToolsOptions = {}) {
    const tools = typeof list === "object" && "tools" in list ? list.tools : list;
    const source = textOf(
      Array.isArray(tools) ? tools.map((tool) => describeTool(tool, this.#types)) : tools,
    );
    this.#source = source;
    this.#options = options;
    this.#handle = new Handle(writeOptions(options), (wasm, setup) => {
      const [[targetName], [formName], text] = wasm.putAll(target ?? "", form ?? "", source);
      return wasm.c.tools_new(setup, targetName, formName, ...text);
    });
  }

  /** The same tools, adapted for a provider. */
  adapt(target: Target, options: Pick<ToolsOptions, "form"> = {}): Tools {
    const adapted = new Tools(this.#source, { ...this.#options, ...options, target });
    adapted.#types = this.#types;
    return adapted;
  }

  /** What to send. */
  get definitions(): Record<string, unknown>[] {
    return this.#read("tools_definitions");
  }

  /** From each tool's name to the one that the model sees. */
  get names(): Map<string, string> {
    return new Map(this.#read<[string, string][]>("tools_names"));
  }

  /** Every change that was made to the schemas. */
  get notes(): Note[] {
    return this.#handle.use((wasm, setup, tools) => {
      wasm.check(setup, wasm.c.tools_notes(setup, tools));
      return wasm.record(setup).notes ?? [];
    });
  }

  /** The calls in a model's raw reply, in whichever syntax. Throws if any is at fault. */
  parse(text: Text, options: ParseOptions = {}): Reply {
    return validReply(this.tryParse(text, options));
  }

  /** The same, but a call that is at fault has a `status` and `feedback` in place of arguments. */
  tryParse(text: Text, { inReasoning = false }: ParseOptions = {}): Attempt {
    const raw = this.#handle.use((wasm, setup, tools) => {
      const length = wasm.put(text);
      return takeReply(
        wasm,
        setup,
        wasm.c.tools_parse(setup, tools, wasm.text, length, inReasoning),
      );
    });
    return convertReply(raw, this.#convert);
  }

  /** For a reply that comes in chunks. */
  stream(listener: CallListener = {}): CallStream {
    return new CallStream(this.#handle, this.#convert, listener);
  }

  /** Checks the arguments of a call that the provider has parsed: their text, or their value. */
  restore(name: string, given: string | object): Result<unknown> {
    this.#originalNames ??= new Map([...this.names].map(([own, adapted]) => [adapted, own]));
    const original = this.#originalNames.get(name) ?? name;
    return this.#resultOf(original, this.#call("tools_restore", name, textOf(given)));
  }

  /** Valid arguments in the adapted shape, as for the history of a conversation. */
  encode(name: string, value: unknown): unknown {
    return readJson(this.#call("tools_encode", name, writeJson(value)).json);
  }

  readonly #convert: Convert = (name, json, repairs) =>
    this.#resultOf(name, { json, repairs, moreRepairs: 0 }).value;

  #resultOf(name: string, found: Found): Result<unknown> {
    // Encoding judges a value by its original schema, and repairs nothing.
    return resultOf(found, this.#types.get(name), (json) => this.#call("tools_encode", name, json));
  }

  #read<T>(name: "tools_definitions" | "tools_names"): T {
    return this.#handle.use((wasm, _, tools) => {
      wasm.c[name](tools);
      return JSON.parse(wasm.output());
    });
  }

  #call(call: "tools_encode" | "tools_restore", name: string, json: string): Found {
    return this.#handle.use((wasm, setup, tools) => {
      const [toolName, text] = wasm.putAll(name, json);
      return wasm.found(setup, wasm.c[call](setup, tools, ...toolName, ...text));
    });
  }
}
