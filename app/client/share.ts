// Share links: the playground's address, with a program in the fragment, which no server sees.

import { type Settings, withSettings } from "./directive.ts";
import { SITE } from "./engine.ts";
import { cutOff, LinkError, packText, unpackText } from "./packing.ts";

export { LinkError, packText, unpackText };

const PREFIX = "code=";
const VERSION = 1;

export interface Shared {
  code: string;
}

/** The target travels in the code's `# tpulab:` comment. Throws a `LinkError` if it is too long. */
export async function shareUrl(program: Shared & { settings?: Settings }): Promise<string> {
  const packed = await packText(withSettings(program.code, program.settings ?? {}));
  return new URL(`#${PREFIX}${VERSION}.${packed}`, SITE).href;
}

/** Null if `hash` is not a share link's. Throws a `LinkError` if it is one that cannot be read. */
export async function readShared(hash: string): Promise<Shared | null> {
  // Some mail programs escape the equals sign.
  const fragment = hash.replace(/^#/, "").replace(/^code%3D/i, PREFIX);
  if (!fragment.startsWith(PREFIX)) return null;
  const [, version, packed] = fragment.slice(PREFIX.length).match(/^([1-9]\d{0,5})\.(.*)$/s) ?? [];
  if (packed === undefined) throw cutOff();
  if (Number(version) > VERSION) {
    throw new LinkError(
      `a newer tpulab made it (link format ${version}; this page reads ${VERSION}); ` +
        "reload the page to update it",
    );
  }
  return { code: await unpackText(packed) };
}
