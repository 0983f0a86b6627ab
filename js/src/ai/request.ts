/** One request to a model: its schemas on the way out, and its calls and output on the way back. */
import {
  type Adapted,
  type Call,
  type FailedCall,
  FormfitError,
  type Note,
  type Options,
  type Target,
  type Tools,
} from "formfit";
import type { Compiled } from "./compiled.js";
import type { FunctionTool, Generated, Params, ToolCall } from "./sdk.js";

export interface MiddlewareOptions extends Options {
  /** The provider's subset of JSON Schema. By default it follows from the model. */
  target?: Target;
}

type Ending = Pick<Generated, "finishReason" | "providerMetadata">;
type Message = Params["prompt"][number];
type Definition = {
  function: Pick<FunctionTool, "name" | "description" | "strict"> & { parameters?: object };
};

function holdsBigint(value: unknown): boolean {
  return (
    typeof value === "bigint" ||
    (Object(value) === value && Object.values(value as object).some(holdsBigint))
  );
}

/** The SDK reads what it is given with JSON.parse. */
const TOO_LARGE = "an integer is beyond 2^53, and would be rounded";

/**
 * The SDK judges a call again by itself, and might take one that formfit refused. It cannot parse
 * this input, so it runs nothing, and shows the model the text in its error.
 */
function refusedInput(feedback: string): string {
  return `Refused: ${feedback.trimEnd()}`;
}

export class Request {
  /** Absent if the request has no function tools. */
  readonly tools: Tools | undefined;
  readonly output: Adapted | undefined;
  /** Whether calls may be read out of the text. */
  readonly findsCalls: boolean;
  /** The repairs so far, for the response's metadata. */
  readonly repairs: Array<Note & { toolName?: string }> = [];
  readonly #adaptedNames: ReadonlyMap<string, string>;
  readonly #originalNames: ReadonlyMap<string, string>;

  constructor(
    private readonly given: Params,
    compiled: Compiled,
    target: Target,
  ) {
    const list = (given.tools ?? [])
      .filter((tool) => tool.type === "function")
      .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    const schema = given.responseFormat?.type === "json" && given.responseFormat.schema;
    const listed = list.length > 0 ? compiled.tools(list, target) : undefined;
    this.tools = listed?.tools;
    this.output = schema ? compiled.output(schema, target) : undefined;
    this.findsCalls = this.tools !== undefined && given.toolChoice?.type !== "none";
    this.#adaptedNames = listed?.adaptedNames ?? new Map();
    this.#originalNames = listed?.originalNames ?? new Map();
  }

  /** The request as the provider should get it. */
  adapted(): Params {
    const params = { ...this.given };
    if (this.output && params.responseFormat?.type === "json") {
      // A provider may change what it is given, and later requests share the original.
      const schema = structuredClone(this.output.schema);
      params.responseFormat = { ...params.responseFormat, schema };
    }
    if (this.tools) {
      const definitions = (this.tools.definitions as Definition[]).map((each) => each.function);
      params.tools = params.tools?.map((tool) =>
        tool.type === "function" ? this.#adaptTool(tool, definitions.shift()) : tool,
      );
      params.prompt = params.prompt.map((message) => this.#adaptMessage(message));
    }
    if (params.toolChoice?.type === "tool") {
      params.toolChoice = { type: "tool", toolName: this.#adaptedName(params.toolChoice.toolName) };
    }
    return params;
  }

  originalName(name: string): string {
    return this.#originalNames.get(name) ?? name;
  }

  /** A call that the provider parsed. Those to tools that are not functions are left alone. */
  restoreCall(call: ToolCall): ToolCall {
    const toolName = this.originalName(call.toolName);
    if (!this.tools || call.providerExecuted || !this.#adaptedNames.has(toolName)) {
      return call;
    }
    try {
      const { value, json, repairs } = this.tools.restore(call.toolName, call.input);
      this.report(repairs, toolName);
      return { ...call, toolName, input: holdsBigint(value) ? refusedInput(TOO_LARGE) : json };
    } catch (caught) {
      if (!(caught instanceof FormfitError)) throw caught;
      return { ...call, toolName, input: refusedInput(caught.feedback) };
    }
  }

  /** The calls that were in the text, without those that the provider has parsed as well. */
  leakedCalls(found: Array<Call | FailedCall>, parsed: ToolCall[]): ToolCall[] {
    const calls = found.map((call): ToolCall => {
      const fault = "feedback" in call ? call.feedback : holdsBigint(call.arguments) && TOO_LARGE;
      return {
        type: "tool-call",
        // Mistral takes only nine letters and digits.
        toolCallId: Array.from({ length: 9 }, () =>
          Math.floor(Math.random() * 36).toString(36),
        ).join(""),
        toolName: call.name || "unnamed",
        input: fault === false ? (call as Call).json : refusedInput(fault),
      };
    });
    return calls.filter(
      ({ toolName, input }) =>
        !parsed.some((call) => call.toolName === toolName && call.input === input),
    );
  }

  /** The output as clean JSON in its original shape, or throws a FormfitError. */
  restoreOutput(output: Adapted, text: string): string {
    const { value, json, repairs } = output.restore(text);
    if (holdsBigint(value)) {
      throw new FormfitError(
        "inexpressible",
        [{ code: "inexact_number", message: TOO_LARGE }],
        TOO_LARGE,
      );
    }
    this.report(repairs);
    return json;
  }

  report(repairs: Note[], toolName?: string): void {
    this.repairs.push(...repairs.map((repair) => (toolName ? { ...repair, toolName } : repair)));
  }

  /** How the response ends, once calls have been taken out of its text and repairs made. */
  ending({ finishReason, providerMetadata }: Ending, leaked: ToolCall[]): Ending {
    const hasCalled = leaked.length > 0 && finishReason.unified === "stop";
    const formfit = { repairs: this.repairs.map((repair) => ({ ...repair })) };
    return {
      finishReason: hasCalled ? { ...finishReason, unified: "tool-calls" } : finishReason,
      providerMetadata:
        this.repairs.length > 0 ? { ...providerMetadata, formfit } : providerMetadata,
    };
  }

  #adaptedName(name: string): string {
    return this.#adaptedNames.get(name) ?? name;
  }

  /** A call that failed, or one to a tool that is gone, stays as it is. */
  #encode<T>(name: string, input: T): T {
    try {
      return this.tools?.encode(name, input) as T;
    } catch (caught) {
      if (!(caught instanceof FormfitError)) throw caught;
      return input;
    }
  }

  #adaptTool(tool: FunctionTool, definition: Definition["function"] | undefined): FunctionTool {
    return {
      ...tool,
      name: this.#adaptedName(tool.name),
      description: definition?.description,
      inputSchema: definition?.parameters ?? { type: "object", properties: {} },
      inputExamples: tool.inputExamples?.map(({ input }) => ({
        input: this.#encode(tool.name, input),
      })),
      strict: tool.strict ?? definition?.strict,
    };
  }

  #adaptMessage(message: Message): Message {
    if (message.role !== "assistant" && message.role !== "tool") {
      return message;
    }
    const content = message.content.map((part) => {
      if (part.type === "tool-call" && !part.providerExecuted) {
        return {
          ...part,
          toolName: this.#adaptedName(part.toolName),
          input: this.#encode(part.toolName, part.input),
        };
      }
      return part.type === "tool-result"
        ? { ...part, toolName: this.#adaptedName(part.toolName) }
        : part;
    });
    return { ...message, content } as Message;
  }
}
