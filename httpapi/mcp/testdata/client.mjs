// Runs the TypeScript SDK's client on the server that the arguments name, for a Go test.
// Each line in is a tool call, or null for the list of tools. Each line out is the result.

import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const list = await client.listTools();
const validator = new AjvJsonSchemaValidator();
const schemas = new Map(list.tools.map(({ name, inputSchema }) => [name, validator.getValidator(inputSchema)]));

for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line);
  const misfit = call && schemas.get(call.name)(call.arguments).errorMessage;
  console.log(JSON.stringify(call ? { ...(await client.callTool(call)), misfit } : list));
}
await client.close();
