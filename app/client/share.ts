// Share links: the playground's address, with a program in the fragment, which no server sees.

import { type Settings, withSettings } from "./directive.ts";
import { SITE } from "./engine.ts";
import { cutOff, LinkError, packText, unpackText } from "./packing.ts";

export { LinkError, packText, unpackText };

const NAME = "code";
const VERSION = 1;

export interface Shared {
  code: string;
}

/** The target travels in the code's `# tpulab:` comment. Throws a `LinkError` if it is too long. */
export async function shareUrl(program: Shared & { settings?: Settings }): Promise<string> {
  const code = withSettings(program.code, program.settings ?? {});
  return new URL(await packFragment(NAME, code), SITE).href;
}

/** Null if `hash` is not a share link's. Throws a `LinkError` if it is one that cannot be read. */
export async function readShared(hash: string): Promise<Shared | null> {
  const code = await unpackFragment(NAME, hash);
  return code === null ? null : { code };
}

export async function packFragment(name: string, text: string): Promise<string> {
  return `#${name}=${VERSION}.${await packText(text)}`;
}

/** Null if `hash` does not start with `name`. */
export async function unpackFragment(name: string, hash: string): Promise<string | null> {
  // Some mail programs escape the equals sign.
  const [prefix, fragment] = [`${name}=`, hash.replace(/^#/, "").replace(/%3D/i, "=")];
  if (!fragment.startsWith(prefix)) return null;
  const [, version, packed] = fragment.slice(prefix.length).match(/^([1-9]\d{0,5})\.(.*)$/s) ?? [];
  if (packed === undefined) throw cutOff();
  if (Number(version) > VERSION) {
    throw new LinkError(
      `a newer tpulab made it (link format ${version}; this page reads ${VERSION}); ` +
        "reload the page to update it",
    );
  }
  return unpackText(packed);
}
