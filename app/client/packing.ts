// Text as a short string that is safe in a URL: UTF-8, zlib's deflate, then base64url.

/** The most that a link unpacks to, which is also the largest script that the playground opens. */
export const LINK_MEGABYTES = 2;
const LIMIT_BYTES = LINK_MEGABYTES * 1e6;
/** Deflate expands at most a thousandfold, so a slice cannot take us far past the limit. */
const SLICE_BYTES = 512;

/** Says what is wrong with a link, in a clause that can follow "The link was not opened: ". */
export class LinkError extends Error {}

export function cutOff(): LinkError {
  return new LinkError("it is cut off or damaged; copy the whole link, or ask for it again");
}

function tooLarge(): LinkError {
  return new LinkError(`its text is larger than ${LINK_MEGABYTES} MB, the limit for a link`);
}

export async function packText(text: string): Promise<string> {
  const plain = new Blob([text]);
  if (plain.size > LIMIT_BYTES) throw tooLarge();
  const deflated = new Response(plain.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Undoes what mail and chat do to a link: wrapped lines, and a sentence's punctuation after it. */
function bytesOf(packed: string): Uint8Array<ArrayBuffer> {
  const unwrapped = decodeURIComponent(packed).replace(/\s/g, "");
  const [, base64url] = unwrapped.match(/^([\w-]+)[=.,;:!?)\]>"']*$/) ?? [];
  if (base64url === undefined) throw cutOff();
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  let offset = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + SLICE_BYTES));
      offset += SLICE_BYTES;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let [text, size] = ["", 0];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > LIMIT_BYTES) {
      await reader.cancel();
      throw tooLarge();
    }
    text += decoder.decode(part.value, { stream: true });
  }
  return text + decoder.decode();
}

/** Gives the text that was packed, as zlib's checksum shows, or throws a `LinkError`. */
export async function unpackText(packed: string): Promise<string> {
  try {
    return await inflate(bytesOf(packed));
  } catch (error) {
    throw error instanceof LinkError ? error : cutOff();
  }
}
