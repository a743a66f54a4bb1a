// Keeps each open page on the release that it started with. A pin is an entry in that release's
// cache, because the browser ends an idle worker and the next release has a worker of its own.

import { ownCaches } from "./release.ts";
import { SITE, scope } from "./scope.ts";

const PINS = new URL("open-pages/", SITE).href;
/** A page that is still loading is not yet among the worker's clients. */
const LOADING_MS = 5 * 60_000;

export async function pin(client: string, cacheName: string): Promise<void> {
  await (await caches.open(cacheName)).put(PINS + client, new Response(String(Date.now())));
}

/** The name of the cache that `client` is pinned to. */
export async function pinned(client: string): Promise<string | undefined> {
  for (const cacheName of await ownCaches(SITE)) {
    if (await caches.match(PINS + client, { cacheName })) return cacheName;
  }
  return undefined;
}

/** Drops the pins of pages that have closed, and says whether any is left. */
async function isInUse(cache: Cache, open: Set<string>): Promise<boolean> {
  let isUsed = false;
  for (const { url } of (await cache.keys()).filter(({ url }) => url.startsWith(PINS))) {
    const since = Number(await (await cache.match(url))?.text());
    const isOpen = open.has(url.slice(PINS.length));
    // Once a page has been seen open, its absence means that it has closed.
    if (isOpen && since > 0) await cache.put(url, new Response("0"));
    if (isOpen || Date.now() - since < LOADING_MS) isUsed = true;
    else await cache.delete(url);
  }
  return isUsed;
}

/** Deletes this site's releases that no page uses, other than `current`. */
export async function dropUnused(current: string): Promise<void> {
  const names = await ownCaches(SITE);
  const open = new Set((await scope.clients.matchAll()).map(({ id }) => id));
  for (const name of names) {
    const isUsed = await isInUse(await caches.open(name), open);
    const mayBeNext = scope.registration.installing ?? scope.registration.waiting;
    if (name !== current && !isUsed && !mayBeNext) await caches.delete(name);
  }
}
