// Makes elements. A string always becomes text, so that no name or message is ever taken for markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 * @returns {HTMLButtonElement}
 */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, label);
}

/**
 * An element of index.html.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page lacks its ${id}`);
  }
  return element;
}

/**
 * @param {string} id
 * @param {() => unknown} act
 * @returns {HTMLButtonElement}
 */
export function onClick(id, act) {
  const element = byId(id, HTMLButtonElement);
  element.addEventListener("click", act);
  return element;
}

/**
 * Has a button open the browser's own choice of files.
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(files: File[]) => unknown} take
 * @returns {HTMLButtonElement}
 */
export function onFilesChosen(buttonId, inputId, take) {
  const input = byId(inputId, HTMLInputElement);
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    // Otherwise the same file could not be chosen twice.
    input.value = "";
  });
  return onClick(buttonId, () => input.click());
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} alt
 * @returns {HTMLImageElement}
 */
export function picture(bytes, alt) {
  const src = URL.createObjectURL(new Blob([bytes]));
  return make("img", { src, alt, onload: () => URL.revokeObjectURL(src) });
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message || error.name : String(error);
}
