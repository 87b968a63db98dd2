// The sample and the subject that the reader has chosen. Every figure of samples marks them.

import { groupBy, whole } from "numbers";
import { points, rings, strokes } from "series";
import { INK, markOf } from "style";
import { page } from "page";

const { ids, reads, subjects } = page.samples;
const listeners = [];

export const chosen = { sample: null, subject: null };
export const onChoice = (listener) => listeners.push(listener);

export function chooseSubject(subject, sample = null) {
  Object.assign(chosen, { sample, subject });
  for (const listener of listeners) listener();
}

// chooseSample lets go of a sample that is chosen again.
export const chooseSample = (j) => (j === chosen.sample ? chooseSubject(null) : chooseSubject(subjects?.index[j] ?? null, j));

// having lists the samples that have a value.
export const having = (values) => ids.flatMap((_, j) => (values[j] === null ? [] : j));

export function sampleTip(j, ...more) {
  const { groups } = page.layout;
  return [ids[j], groups.levels[groups.index[j]], subjects && `${subjects.name} ${subjects.levels[subjects.index[j]]}`, ...more, reads && `${whole(reads[j])} reads`].filter(Boolean);
}

// samplePoints returns the series that show samples at(j), coloured by a factor. If order is given,
// a line joins each subject's samples in that order.
export function samplePoints(samples, { at, colouring, describe, order }) {
  const size = samples.length > 300 ? 4.5 : samples.length > 30 ? 6.5 : 8.5;
  const mark = (j) => markOf(colouring, colouring.index[j]);
  const series = groupBy(samples, (j) => colouring.index[j]).map((own) => points(own.map(at), mark(own[0]), size, {
    tip: (k) => sampleTip(own[k], describe(own[k])),
    pick: (k) => chooseSample(own[k]),
  }));
  if (subjects && order) {
    const paths = groupBy(samples.toSorted(order), (j) => subjects.index[j]);
    const colourOf = (path) => (path.every((j) => colouring.index[j] === colouring.index[path[0]]) ? mark(path[0]).colour : INK);
    for (const alike of groupBy(paths, colourOf)) {
      series.push(strokes(alike.map((path) => path.map(at)), colourOf(alike[0]), { width: 0.8, opacity: samples.length > 150 ? 0.18 : 0.4 }));
    }
  }
  const ofSubject = samples.filter((j) => subjects?.index[j] === chosen.subject);
  if (order) series.push(strokes([ofSubject.sort(order).map(at)], INK, { width: 1.6 }, 7));
  return [...series, rings(ofSubject.map(at), size + 2), rings(samples.filter((j) => j === chosen.sample).map(at), size + 9)];
}
