import type { LanguageModelMiddleware } from "ai";
import type { Target } from "formfit";
import { Compiled } from "./compiled.js";
import { restoreGenerated } from "./generated.js";
import { type MiddlewareOptions, Request } from "./request.js";
import type { Model, Params } from "./sdk.js";
import { restoreStream } from "./streamed.js";

export type { MiddlewareOptions };

/** A provider's id is such as "openai.chat". A gateway names the maker in the model's id. */
function targetOf({ provider, modelId, specificationVersion }: Model): Target {
  const maker = provider.startsWith("gateway") ? modelId.split("/")[0] : provider;
  if (/^(openai|azure)(\.|$)/.test(maker ?? "")) return "openai";
  if (/anthropic|bedrock/.test(maker ?? "")) return "anthropic";
  if (/^(google|vertex)/.test(maker ?? "")) {
    // Before version 7, the SDK converts each schema to Google's older kind, and drops what that lacks.
    return specificationVersion === "v3" ? "portable" : "google-json";
  }
  return maker?.startsWith("alibaba") ? "alibaba" : "compatible";
}

/**
 * For `wrapLanguageModel`. It adapts tool and output schemas for the provider, restores and repairs
 * what comes back, and turns calls that leaked into the text into tool calls.
 */
export function formfitMiddleware(options: MiddlewareOptions = {}): LanguageModelMiddleware {
  const { target, ...others } = options;
  const compiled = new Compiled(others);
  const requests = new WeakMap<Params, Request>();
  return {
    specificationVersion: "v3",
    async transformParams({ params, model }) {
      const request = new Request(params, compiled, target ?? targetOf(model));
      const adapted = request.adapted();
      requests.set(adapted, request);
      return adapted;
    },
    async wrapGenerate({ doGenerate, params }) {
      return restoreGenerated(requests.get(params) as Request, await doGenerate());
    },
    async wrapStream({ doStream, params }) {
      const { stream, ...rest } = await doStream();
      return {
        ...rest,
        stream: stream.pipeThrough(restoreStream(requests.get(params) as Request)),
      };
    },
  };
}
