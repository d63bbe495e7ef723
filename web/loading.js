// Downloads from the page's own folder.

/** @param {string} name */
export function isBesideThePage(name) {
  const folder = new URL(".", location.href).href;
  return URL.canParse(name, folder) && new URL(name, folder).href.startsWith(folder);
}

/**
 * @param {string} name
 * @param {(bytes: number) => void} [onProgress] Hears of each piece that arrives.
 * @returns {Promise<Uint8Array>}
 */
export async function download(name, onProgress) {
  try {
    // A cached player may be older than its game, so the host is always asked whether a file has changed.
    const response = await fetch(name, { cache: "no-cache" });
    if (!response.ok) {
      throw new Error(`the host answered ${response.status}`);
    }
    const counter = new TransformStream({
      transform(piece, onward) {
        onProgress?.(piece.length);
        onward.enqueue(piece);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    throw new Error(`cannot load ${name}: ${error.message}`);
  }
}
