// Runs in Chromium: a chat's side of MCP Apps, on the official bridge.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** Shows the view at `url`. `window.callTool` leads to a real MCP client. */
window.showApp = async ({ url, hostContext, input, result }) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts" });
  frame.style = "display: block; width: 100%; border: 0";
  document.body.append(frame);

  const capabilities = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "test chat", version: "1" }, capabilities, {
    hostContext,
  });
  const heard = { links: [], context: [] };
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onopenlink = async ({ url }) => (heard.links.push(url), {});
  bridge.onupdatemodelcontext = async ({ content }) => (heard.context.push(content[0].text), {});
  bridge.onerror = reportError;
  bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${height}px`));
  const initialized = new Promise((done) => bridge.addEventListener("initialized", done));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = url;
  await initialized;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
  Object.assign(window, { bridge, heard });
};
