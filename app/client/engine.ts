// Loads each build of the engine once for the whole page, and starts workers from it.

/** The small build checks. The full one, which loads later, answers every request. */
export type Build = "check" | "run";

/** One of app/protocol's replies: an object whose only key names it. */
export type Reply = Record<string, unknown>;

export interface Assets {
  module: WebAssembly.Module;
  /** A blob URL, because a worker cannot start from a script of another origin. */
  script: string;
}

/** The folder of the built site. Every script stands there or in `chunks/`. */
export const SITE = new URL(/\/chunks\/[^/]*$/.test(import.meta.url) ? ".." : ".", import.meta.url);

const FOLDERS = { check: "", run: "run/" };
/** The replies that come before a request's last. */
const INTERIM = ["stdout", "stderr", "progress", "figure", "backend"];

const loadings = new Map<Build, Promise<Assets>>();
const loaded = new Set<Build>();

/** A file of the site. */
export async function download(file: string): Promise<Response> {
  const fail = (cause: string) => {
    throw new Error(`${file} did not load (${cause}); reload the page`);
  };
  const response = await fetch(new URL(file, SITE)).catch((error: Error) => fail(error.message));
  return response.ok ? response : fail(`status ${response.status}`);
}

async function fetchAssets(build: Build): Promise<Assets> {
  const bytesOf = async (file: string) => (await download(FOLDERS[build] + file)).arrayBuffer();
  const [wasm, script] = await Promise.all([bytesOf("engine.wasm"), bytesOf("worker.js")]);
  const module = await WebAssembly.compile(wasm);
  loaded.add(build);
  return { module, script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) };
}

/** A failure is not kept, so that the next try downloads again. */
export function load(build: Build): Promise<Assets> {
  const loading = loadings.get(build) ?? fetchAssets(build);
  loadings.set(build, loading);
  loading.catch(() => loadings.delete(build));
  return loading;
}

export function isLoaded(build: Build): boolean {
  return loaded.has(build);
}

export interface AskOptions {
  /** Hears the output and the progress of a run. */
  onInterim?: (reply: Reply) => void;
  /** Ends the worker, whatever it is doing. */
  signal?: AbortSignal;
}

/** Asks the full engine, in a worker that ends with the answer and so gives its memory back. */
export async function ask(request: object, { onInterim, signal }: AskOptions = {}): Promise<Reply> {
  const { module, script } = await load("run");
  signal?.throwIfAborted();
  const [worker, { port1, port2 }] = [new Worker(script, { name: "ask" }), new MessageChannel()];
  const done = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
      worker.onerror = ({ message }) => reject(new Error(message ?? "the worker could not start"));
      port1.onmessage = ({ data }: MessageEvent<Reply>) => {
        const refusal = data.badInput ?? data.badTarget;
        if (refusal !== undefined) reject(new Error(String(refusal)));
        else if (INTERIM.some((name) => name in data)) onInterim?.(data);
        else resolve(data);
      };
      worker.postMessage({ module, request }, [port2]);
    });
  } finally {
    done.abort();
    port1.close();
    worker.terminate();
  }
}
