// What the build, the pages and the service worker agree on.

/** One build of the site. */
export interface Release {
  version: string;
  /** Each file's path in the site, and the start of its SHA-256 in hexadecimal. */
  files: Record<string, string>;
}

/** It stands at the site's top, because a service worker serves only what is beside or below it. */
export const WORKER_FILE = "service-worker.js";

/** `./dev serve` sends this header. Its site is read from the server while the server answers. */
export const DEVELOPMENT_HEADER = "Tpulab-Development";

/** The worker's answer to a page that has sent its version, if the worker holds another. */
export const OUTDATED = "outdated";

/** A page's word to the worker that the server no longer has the site. */
export const REMOVED = "removed";

/** Caches belong to the whole origin, which may hold other sites and other copies of this one. */
export function cachePrefix(site: URL): string {
  return `tpulab ${site.pathname} `;
}

export async function ownCaches(site: URL): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(cachePrefix(site)));
}
