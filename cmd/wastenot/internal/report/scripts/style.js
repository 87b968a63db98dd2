// Colours and symbols. All stay distinct under the common kinds of colour blindness.

export const INK = "#1c2127";
export const MUTED = "#59636e";
export const GREY = "#b4bbc2";
export const ACCENT = "#882255";
export const FONT = "Helvetica, Arial, sans-serif";

// Okabe and Ito's colours. Past eight groups they repeat, and the symbol tells groups apart.
const GROUP_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#b8ab00"];
const RISING_COLOURS = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#e3c800"];
// Paul Tol's muted and light colours, which are unlike those of the groups.
export const TAXON_COLOURS = ["#332288", "#88ccee", "#117733", "#ddcc77", "#882255", "#44aa99", "#cc6677", "#999933", "#aa4499", "#ffaabb"];
export const DIVERGING_COLOURS = ["#2166ac", "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", "#b2182b"];

// Each symbol's corners, in a square from −1 to 1, and how much larger it is drawn to make up for less area.
export const SYMBOLS = {
  circle: { scale: 1 },
  triangle: { scale: 1.15, corners: [[0, -1], [1, 1], [-1, 1]] },
  rect: { scale: 0.9, corners: [[-1, -1], [1, -1], [1, 1], [-1, 1]] },
  diamond: { scale: 1.3, corners: [[0, -1], [1, 0], [0, 1], [-1, 0]] },
  "path://M-1 -1L1 -1L0 1Z": { scale: 1.15, corners: [[-1, -1], [1, -1], [0, 1]] },
};

// shaded runs from a pale tint of the colour at 0 to a dark shade at 1.
function shaded(colour, shade) {
  const towardsBlack = 1.1 * shade - 0.6;
  const mix = (channel) => Math.round(channel + Math.abs(towardsBlack) * ((towardsBlack < 0 ? 255 : 0) - channel));
  return colour.replace(/\w\w/g, (digits) => mix(parseInt(digits, 16)).toString(16).padStart(2, "0"));
}

// markOf is the name, colour and symbol of a factor's level, or of its missing values for level −1.
export function markOf(factor, level) {
  if (level < 0) return { name: "no value", colour: GREY, symbol: "circle" };
  const name = factor.levels[level];
  if (factor.ranges) {
    const place = Math.round((level * (RISING_COLOURS.length - 1)) / Math.max(factor.levels.length - 1, 1));
    return { name, colour: RISING_COLOURS[place], symbol: "circle" };
  }
  const symbols = Object.keys(SYMBOLS);
  const hue = factor.hues?.[level] ?? level;
  const colour = GROUP_COLOURS[hue % GROUP_COLOURS.length];
  return { name, colour: factor.shades ? shaded(colour, factor.shades[level]) : colour, symbol: symbols[hue % symbols.length] };
}

export const marksOf = (factor) => factor.levels.map((_, level) => markOf(factor, level));
