// Stands between the page and sermo-web, under a path prefix, to count and to cut what passes.

import { once } from "node:events";
import http from "node:http";

import { given } from "./rig.mjs";

const PREFIX = "/prefix/";

/** `exchanges` has the path, the bytes of the answer and the state of every request so far. */
export async function startProxy(t) {
  const proxy = { exchanges: [], isBlocked: () => false, forgetsPassword: false };

  const server = http.createServer((request, response) => {
    const path = request.url.slice(PREFIX.length);
    const others = proxy.exchanges.filter((exchange) => exchange.isOpen).map((exchange) => exchange.path);
    const exchange = { path, others, bytes: 0, isOpen: true, cut: () => response.destroy() };
    proxy.exchanges.push(exchange);
    response.on("close", () => (exchange.isOpen = false));
    if (proxy.isBlocked(path)) return exchange.cut();

    const headers = { ...request.headers };
    if (proxy.forgetsPassword) delete headers.authorization;
    const onward = http.request(
      given.url + path,
      { method: request.method, headers, agent: false },
      (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.on("data", (chunk) => (exchange.bytes += chunk.length)).pipe(response);
        answer.on("end", () => (exchange.isOpen = false));
      },
    );
    onward.on("error", exchange.cut).end();
    response.on("close", () => onward.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  proxy.url = `http://127.0.0.1:${server.address().port}${PREFIX}`;
  /** Cuts the requests whose path fits, now and from now on. */
  proxy.block = (test) => {
    proxy.isBlocked = test;
    for (const exchange of proxy.exchanges) if (exchange.isOpen && test(exchange.path)) exchange.cut();
  };
  return proxy;
}
