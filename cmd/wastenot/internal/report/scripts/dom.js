// The page's elements, its packed data, and files that it hands to the reader.
// Users' text reaches the page only as a text node or as a chart's label, never as markup.

export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);

// A word as short as a sample's ID is never broken, and one as long as a hash only after a separator.
const [ID_LENGTH, HASH_LENGTH] = [20, 32];

// breakable returns a word as nodes. A long one may be broken after a separator, or failing that anywhere.
function breakable(word) {
  if (word.length <= ID_LENGTH) return /[-/|]/.test(word) ? element("span", { className: "unbroken" }, word) : word;
  return word.split(/(?<=[_;:/|.])(?!_)/).flatMap((part) => part.match(new RegExp(`.{1,${HASH_LENGTH}}`, "gsu"))).flatMap((part) => [part, element("wbr")]);
}

// allowBreaks says where the text within the nodes may be broken.
export function allowBreaks(nodes) {
  for (const node of nodes) {
    if (node.nodeType === Node.TEXT_NODE) node.replaceWith(...node.data.split(/( )/).flatMap(breakable));
    else allowBreaks([...node.childNodes]);
  }
}

// bringIntoView scrolls to a figure of which less than three quarters show.
export function bringIntoView(node) {
  const { top, bottom, height } = node.getBoundingClientRect();
  if (Math.min(bottom, innerHeight) - Math.max(top, 0) < 0.75 * height) node.scrollIntoView({ block: "nearest" });
}

// unpack returns a Response with the bytes that an element holds, gzipped and in base 64.
export function unpack(id) {
  const text = atob($(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// once remembers what load gave for each key.
export function once(load) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, load(key)).get(key);
}

// showOnly shows those elements with the data attribute whose value is the given one, and hides the others.
export function showOnly(attribute, value) {
  for (const node of all(`[data-${attribute}]`)) node.hidden = node.dataset[attribute] !== String(value);
}

// download saves a file under a name made of the words that say what it shows.
export function download(blob, words, suffix) {
  const name = words.filter(Boolean).map((word) => word.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 70)).join("_");
  const link = element("a", { href: URL.createObjectURL(blob), download: `${name}.${suffix}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
