// Fills a cache with one release, and with no byte of another.

import { ownCaches, type Release } from "./release.ts";
import { SITE } from "./scope.ts";

const PARALLEL_DOWNLOADS = 4;

/** A copy of `response` if it is the file with this hash. A copy is never marked as redirected. */
async function verified(response: Response | undefined, hash: string) {
  if (!response?.ok) return undefined;
  const bytes = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!hex.startsWith(hash)) return undefined;
  const headers = new Headers(response.headers);
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
  return new Response(bytes, { headers });
}

/** Tries the nearest copy first. The last try goes past the browser's cache and any on the way. */
async function obtain(url: URL, hash: string, releases: string[]): Promise<Response> {
  const sources = [
    ...releases.map((cacheName) => () => caches.match(url, { cacheName })),
    () => fetch(url, { priority: "low" }),
    () => fetch(`${url}?${hash}`, { cache: "no-store" }),
  ];
  for (const source of sources) {
    const response = await verified(await source(), hash);
    if (response) return response;
  }
  throw new Error(`${url} is missing, or belongs to another version of the site`);
}

/** Adds the files that the cache lacks. Throws if one cannot be had. */
export async function precache(name: string, { files }: Release): Promise<void> {
  const [releases, cache] = [await ownCaches(SITE), await caches.open(name)];
  const stored = new Set((await cache.keys()).map(({ url }) => url));
  const queue = Object.entries(files)
    .map(([path, hash]) => ({ url: new URL(path, SITE), hash }))
    .filter(({ url }) => !stored.has(url.href));
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      await cache.put(file.url, await obtain(file.url, file.hash, releases));
    }
  };
  try {
    await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, work));
  } finally {
    queue.length = 0;
  }
}
