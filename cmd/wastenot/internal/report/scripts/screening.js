// What was removed as reagent: each feature's share of samples and of blanks, and each sample's contamination.

import { ACCENT, INK, MUTED } from "style";
import { guide, points } from "series";
import { linearAxis, logAxis } from "axes";
import { figure } from "figure";
import { frame } from "frame";
import { percent } from "numbers";

const VERDICTS = [
  { name: "Kept", verdict: "resident", colour: MUTED, symbol: "circle" },
  { name: "Borderline, kept", verdict: "borderline", colour: "#e69f00", symbol: "rect" },
  { name: "Removed", verdict: "contaminant", colour: ACCENT, symbol: "triangle" },
];

function showFeatures(features) {
  const x = logAxis("Share of samples (%)", features.map((f) => 100 * f.inSamples));
  const y = logAxis("Share of blanks (%)", features.map((f) => 100 * f.inBlanks));
  const kinds = VERDICTS.map((kind) => ({ ...kind, own: features.filter((f) => f.verdict === kind.verdict) })).filter(({ own }) => own.length);
  const lowest = features.reduce((least, f) => (f.inBlanks > 0 ? Math.min(least, y.place(100 * f.inBlanks)) : least), Infinity);
  const [from, to] = [Math.max(x.min, lowest), Math.min(x.max, y.max)];
  const series = kinds.map(({ own, ...kind }) => points(own.map((f) => [x.place(100 * f.inSamples), y.place(100 * f.inBlanks)]), kind, 5.5, {
    tip: (k) => [own[k].name, `${percent(own[k].inSamples)} of samples, ${percent(own[k].inBlanks)} of blanks`],
  }));
  figure("in-blanks", (width) => ({
    ...frame(width, { x, y, entries: kinds }),
    name: ["samples against blanks"],
    series: from < to ? [...series, guide([from, from], [to, to])] : series,
  }))();
}

function showLibraries(libraries) {
  const ranked = libraries.map((library, k) => ({ ...library, at: k + 1 }));
  const x = linearAxis("Rank, from the cleanest", [0, ranked.length]);
  const kinds = [{ name: "Samples", blank: false, colour: INK, symbol: "circle" }, { name: "Blanks", blank: true, colour: ACCENT, symbol: "triangle" }]
    .map((kind) => ({ ...kind, own: ranked.filter(({ blank }) => blank === kind.blank) })).filter(({ own }) => own.length);
  const series = kinds.map(({ own, ...kind }) => points(own.map(({ at, share }) => [at, 100 * share]), kind, 6, {
    tip: (k) => [own[k].id, `${percent(own[k].share)} removed`],
  }));
  figure("contamination", (width) => ({
    ...frame(width, { x, y: linearAxis("Contaminants (%)", [0, 100]), entries: kinds }),
    name: ["contamination"],
    series: [...series, guide([x.min, 50], [x.max, 50])],
  }))();
}

export function showScreening({ features, libraries }) {
  if (features) showFeatures(features);
  showLibraries(libraries);
}
