// Drives the built engine through its workers' protocol, with no playground around it.

import type { Page } from "@playwright/test";

/** The engine's two builds, by their folders in the site. */
export const BUILDS = { check: "", run: "run/" } as const;

/** A reply of app/protocol, with the time in milliseconds at which it arrived. */
export type Reply = Record<string, unknown> & { at: number };

export interface Outcome {
  stdout: string;
  stderr: string;
  /** The traceback, or what else ended the run early. */
  error: string | null;
  replies: Reply[];
}

export interface BackendReport {
  backend: "cpu" | "gpu";
  reason: string;
  gpu: { steps: number; dispatches: number; submissions: number; read_backs: number };
}

/** Which backend trained, from the replies to a run that called `fit`. */
export function backendOf(replies: Reply[]): BackendReport {
  const report = replies.at(-1)?.finished as { backend: BackendReport };
  return report.backend;
}

declare global {
  /** Gives all the replies to `request`. A build's worker is kept for its next request. */
  function ask(folder: string, request: unknown): Promise<Reply[]>;
}

/** As text, since a TypeScript loader may add helpers to a function that the page lacks. */
const ASK = `{
  const workers = new Map();
  const start = async (folder) => {
    const bytes = await (await fetch(folder + "engine.wasm")).arrayBuffer();
    return { module: await WebAssembly.compile(bytes), worker: new Worker(folder + "worker.js") };
  };
  globalThis.ask = async (folder, request) => {
    if (!workers.has(folder)) workers.set(folder, start(folder));
    const { module, worker } = await workers.get(folder);
    const [replies, { port1, port2 }] = [[], new MessageChannel()];
    return new Promise((resolve, reject) => {
      worker.onerror = ({ message }) => {
        workers.delete(folder);
        reject(new Error(message));
      };
      port1.onmessage = ({ data }) => {
        replies.push({ ...data, at: performance.now() });
        const isLast = "finished" in data || "badTarget" in data || "badInput" in data;
        if (isLast || !request.run) resolve(replies);
      };
      worker.postMessage({ module, request }, [port2]);
    });
  };
}`;

export class Engine {
  private constructor(readonly page: Page) {}

  /** `site` is the URL of the built site. */
  static async open(page: Page, site: string): Promise<Engine> {
    const blank = `${site}blank.html`;
    await page.route(blank, (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(blank);
    await page.evaluate(ASK);
    return new Engine(page);
  }

  ask(build: keyof typeof BUILDS, request: unknown): Promise<Reply[]> {
    return this.page.evaluate((call) => ask(call.folder, call.request), {
      folder: BUILDS[build],
      request,
    });
  }

  /** `job` holds any other fields of the protocol's `Job`. */
  async run(source: string, settings: object = {}, job: object = {}): Promise<Outcome> {
    const document = { path: "main.py", source, settings };
    const replies = await this.ask("run", { run: { document, ...job } });
    const text = (stream: string) => replies.map((reply) => reply[stream] ?? "").join("");
    const last = replies.at(-1);
    const report = last?.finished as { error: { traceback: string } | null } | undefined;
    const error = report ? (report.error?.traceback ?? null) : JSON.stringify(last);
    return { stdout: text("stdout"), stderr: text("stderr"), error, replies };
  }
}
