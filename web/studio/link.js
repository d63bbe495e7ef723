// A link holds a mod's zip in its fragment, which a browser never sends to a host.

import { fromBase64 } from "./text.js";

/** @import { Bytes } from "./text.js" */

/** A stored format: `#mod=1.` and then the zip, in the Base64 that is made for addresses. */
const START = "#mod=";
const VERSION = "1";

/** In characters. Browsers take more, but mail and chat programs often do not. */
export const LONGEST_LINK = 32000;

export function isLink() {
  return location.hash.startsWith(START);
}

/**
 * @param {Bytes} zip
 * @returns {string | undefined} Nothing if it is too large.
 */
export function linkTo(zip) {
  if (zip.length > LONGEST_LINK) {
    return undefined;
  }
  const base64 = btoa(String.fromCharCode(...zip));
  const fragment = `${START}${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return fragment.length > LONGEST_LINK ? undefined : location.origin + location.pathname + fragment;
}

/** @returns {Bytes} */
export function zipOfLink() {
  if (location.hash.length > LONGEST_LINK) {
    throw new Error(`it is longer than the limit of ${LONGEST_LINK} characters`);
  }
  // A sentence may have ended right after the link.
  const [, version, base64] = /^#mod=(\d+)\.([\w-]+)[.,)]*$/.exec(location.hash) ?? [];
  if (version !== undefined && version !== VERSION) {
    throw new Error("it was made by a newer studio");
  }
  if (base64 === undefined || base64.length % 4 === 1) {
    throw new Error("it is cut short or damaged");
  }
  return fromBase64(base64.replaceAll("-", "+").replaceAll("_", "/"));
}
