// A plain static server for dist/, on the loopback interface.

import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { DIST } from "./build.ts";
import { TaskError } from "./commands.ts";

export interface Site {
  url: string;
  server: Server;
}

/** Serves the site under `base`, which starts and ends with a slash. Port 0 takes a free one. */
export function serve(port: number, base = "/", folder = DIST): Promise<Site> {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (request.url?.startsWith(base)) {
      request.url = request.url.slice(base.length - 1);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  return new Promise((resolve, reject) => {
    server.once("error", (error) => {
      reject(new TaskError(`${error.message}. Choose another port: ./dev serve PORT`));
    });
    server.listen(port, "127.0.0.1", () => {
      const address = server.address() as AddressInfo;
      resolve({ url: `http://127.0.0.1:${address.port}${base}`, server });
    });
  });
}
