// The Download and Share buttons.

import { answer, showDialog, showStatus } from "./dialogs.js";
import { button, make, messageOf, onClick } from "./dom.js";
import { Refusal } from "./jobs.js";
import { LONGEST_LINK, linkTo } from "./link.js";
import { describe } from "./problems.js";

/** @import { Jobs } from "./jobs.js" */
/** @import { Bytes } from "./text.js" */

/** @typedef {{ name: string, bytes: Bytes }} Zip */

const DOWNLOAD_MILLISECONDS = 60000;

/** @param {Zip} zip */
function download({ name, bytes }) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @param {Zip} zip */
function share(zip) {
  const link = linkTo(zip.bytes);
  if (link === undefined) {
    const size = `A link holds about ${(0.75 * LONGEST_LINK) / 1000} kB, and this mod has ${Math.ceil(zip.bytes.length / 1000)}.`;
    const advice = "Send its zip, which opens here and in Moonbox.";
    const offer = answer(`Download ${zip.name}`, () => download(zip));
    showDialog("Too large for a link", [make("p", {}, `${size} ${advice}`)], [offer]);
    return;
  }
  const field = make("textarea", { value: link, readOnly: true, rows: 4, ariaLabel: "The link" });
  const note = make("p", {}, "Whoever opens it plays your mod as it is now, and can make a copy.");
  showDialog("The link to your mod", [note, field]);
  field.select();
  // Without the clipboard, the link is there to be copied by hand.
  navigator.clipboard?.writeText(link).then(
    () => note.append(" It is on the clipboard."),
    () => {},
  );
}

/**
 * @param {Jobs} jobs
 * @param {() => string} chosenPack
 */
export function offerSharing(jobs, chosenPack) {
  /**
   * @param {"pack" | "zip_all"} kind
   * @param {(zip: Zip) => void} use
   */
  async function withZip(kind, use) {
    try {
      const { value, outputs } = await jobs.run({ kind, pack: chosenPack() });
      const { file_name, zip } = /** @type {{ file_name: string, zip: number }} */ (value);
      use({ name: file_name, bytes: outputs[zip] });
    } catch (error) {
      const causes = error instanceof Refusal ? error.problems.slice(0, 3).map((it) => describe(it)) : [messageOf(error)];
      const body = [make("p", {}, "Nobody could play it as it is:"), make("ul", {}, ...causes)];
      showDialog("This does not load", body, [answer("Download all its files", downloadAll)]);
    }
  }

  const downloadAll = () => withZip("zip_all", download);
  /** @param {Zip} zip */
  function downloadAndTell(zip) {
    download(zip);
    showStatus(`${zip.name} has what players need, and no tests. `, button("Download all files", downloadAll, "link"));
  }

  onClick("download", () => withZip("pack", downloadAndTell));
  onClick("share", () => withZip("pack", share));
}
