// Builds elements. Text goes in as text, so a label is never read as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {E}
 */
function filled(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        node.setAttribute(name, String(value));
    }
    node.append(...children);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function html(tag, attributes = {}, ...children) {
    return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElementTagNameMap[T]}
 */
export function svg(tag, attributes = {}, ...children) {
    return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
    const found = document.getElementById(id);
    if (!found) {
        throw new Error(`The page has no element ${id}.`);
    }
    return found;
}

/**
 * @param {string} words
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
export function button(words, action) {
    const node = html("button", { type: "button" }, words);
    node.addEventListener("click", action);
    return node;
}

/**
 * @param {(Node | string)[]} label
 * @param {boolean} isChecked
 * @param {(isChecked: boolean) => void} onChange
 * @returns {HTMLLabelElement}
 */
export function checkbox(label, isChecked, onChange) {
    const box = html("input", { type: "checkbox" });
    box.checked = isChecked;
    box.addEventListener("change", () => onChange(box.checked));
    return html("label", {}, box, ...label);
}

/**
 * @param {string} label
 * @param {[value: string, words: string][]} choices
 * @param {(value: string) => void} onChange
 * @returns {HTMLSelectElement}
 */
export function menu(label, choices, onChange) {
    const options = choices.map(([value, words]) => html("option", { value }, words));
    const node = html("select", { "aria-label": label }, ...options);
    node.addEventListener("change", () => onChange(node.value));
    return node;
}
