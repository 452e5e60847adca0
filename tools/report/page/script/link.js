// The address after '#' says which cards are picked, and how one chart or the table is set.

/** @typedef {Record<string, string[]>} Settings */
/**
 * A part is a chart or the table.
 * @typedef {object} Part
 * @property {string} name
 * @property {HTMLElement} element
 * @property {(settings: URLSearchParams) => void} open
 * @property {() => void} draw
 */
/**
 * @typedef {object} Cards
 * @property {import("./data.js").Run[]} all
 * @property {Set<import("./data.js").Run>} picked
 */

/**
 * @param {Cards} cards
 * @param {Settings} settings
 * @returns {string}
 */
export function linkTo(cards, settings) {
    const pairs = Object.entries(settings).flatMap(([name, values]) => values.map((value) => [name, value]));
    const query = new URLSearchParams(pairs);
    if (cards.picked.size < cards.all.length) {
        query.set("cards", [...cards.picked].map((run) => run.number).join("-"));
    }
    return `#${query}`;
}

/**
 * Puts a link into the address bar, without adding to the history.
 * @param {string} link
 */
export function showLink(link) {
    history.replaceState(null, "", link);
}

/** @returns {URLSearchParams} */
export function settingsInLink() {
    return new URLSearchParams(location.hash.slice(1));
}
