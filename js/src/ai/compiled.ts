/** Compiled tools and output schemas. Each step of a conversation sends the same ones again. */
import {
  type Adapted,
  type Options,
  Schema,
  type StandardJsonSchema,
  type Target,
  Tools,
} from "formfit";

const MOST_KEPT = 16;

const checkNumbers = new WeakMap<object, number>();
let checkCount = 0;

/** The JSON Schema of a zod type carries the type's refinements, which its text does not show. */
function numberOfCheck(schema: object): number {
  const check = (schema as Partial<StandardJsonSchema> | undefined)?.["~standard"]?.validate;
  if (!check) return 0;
  const number = checkNumbers.get(check) ?? ++checkCount;
  checkNumbers.set(check, number);
  return number;
}

/** What was made for the latest few sources. The SDK copies them, so they go by their text. */
class Recent<T> {
  readonly #made = new Map<string, T>();

  get(source: unknown, make: () => T): T {
    let key: string;
    try {
      key = JSON.stringify(source);
    } catch {
      return make(); // It holds a bigint, or has a fault that making it will name.
    }
    const made = this.#made.get(key) ?? make();
    this.#made.delete(key);
    this.#made.set(key, made);
    for (const oldest of this.#made.keys()) {
      if (this.#made.size <= MOST_KEPT) break;
      this.#made.delete(oldest);
    }
    return made;
  }
}

export interface CompiledTools {
  tools: Tools;
  adaptedNames: ReadonlyMap<string, string>;
  originalNames: ReadonlyMap<string, string>;
}

export class Compiled {
  readonly #tools = new Recent<CompiledTools>();
  readonly #outputs = new Recent<Adapted>();

  constructor(private readonly options: Options) {}

  tools(list: Array<{ inputSchema: object }>, target: Target): CompiledTools {
    const checks = list.map(({ inputSchema }) => numberOfCheck(inputSchema));
    return this.#tools.get([target, list, checks], () => {
      const tools = new Tools(list, { ...this.options, target, form: "chat" });
      const adaptedNames = tools.names;
      const originalNames = new Map([...adaptedNames].map(([name, adapted]) => [adapted, name]));
      return { tools, adaptedNames, originalNames };
    });
  }

  output(schema: object, target: Target): Adapted {
    return this.#outputs.get([target, schema, numberOfCheck(schema)], () =>
      new Schema(schema, this.options).adapt(target),
    );
  }
}
