// A server on the official SDK, with the faults that the reference servers do not have.
const { Server } = require("@modelcontextprotocol/sdk/server/index.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const types = require("@modelcontextprotocol/sdk/types.js");

const tools = [
  {
    name: "miscount",
    inputSchema: { type: "object" },
    outputSchema: { type: "object", properties: { count: { type: "integer" } } },
  },
  {
    name: "broken",
    inputSchema: { type: "object", properties: { a: { $ref: "#/gone" } }, required: ["a"] },
  },
  {
    name: "slow_pattern",
    inputSchema: { type: "object", properties: { s: { pattern: "^(?=(a+)+\\1b)" } } },
  },
];

const server = new Server({ name: "faulty", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(types.ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(types.CallToolRequestSchema, () => ({
  content: [{ type: "text", text: "many" }],
  structuredContent: { count: "many" },
}));
server.connect(new StdioServerTransport());
