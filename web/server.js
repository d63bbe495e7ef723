// Follows `moonbox serve`. src/export/server.rs is the other side.

import { announce } from "./news.js";

const RETRY_MILLISECONDS = 1000;

/** @param {Response} response */
function changedFiles(response) {
  const bytes = Uint8Array.from(atob(response.headers.get("Moonbox-Changed")), (letter) => letter.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes));
}

/**
 * @param {(game: Uint8Array, files: string[]) => void} onVersion
 * @param {(text: string) => void} showMessage
 */
async function follow(onVersion, showMessage) {
  let stamp = "none";
  for (;;) {
    try {
      const response = await fetch(`after/${stamp}`, { cache: "no-store" });
      const body = new Uint8Array(await response.arrayBuffer());
      stamp = response.headers.get("Moonbox-Stamp");
      showMessage(response.ok ? "" : new TextDecoder().decode(body));
      if (response.ok) {
        onVersion(body, changedFiles(response));
      }
    } catch {
      showMessage("`moonbox serve` does not answer. The game plays on, and takes up saves again once it does.");
      stamp = "none";
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

/**
 * @param {(text: string) => void} showMessage
 * @returns {Promise<Uint8Array>} The first version of the game. The later ones are news.
 */
export function followServer(showMessage) {
  return new Promise((resolve) => {
    let isFirst = true;
    follow((game, files) => {
      if (isFirst) {
        isFirst = false;
        resolve(game);
      } else {
        announce({ kind: "saved", files }, game);
      }
    }, showMessage);
  });
}
