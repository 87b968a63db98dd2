// Package wastenot is the root of a library for tables of sequencing counts: which
// taxa or genes differ between groups, and do whole communities differ? It holds no
// code itself. The command is in cmd/wastenot.
//
// An analysis takes four steps, each in a package with a runnable example:
//
//	format.Load         reads files into a study.Study: counts, sample sheet and taxonomy, joined by ID
//	design.Apply        asks a question of a model such as "~ batch + group"
//	diff.Run            tests each feature; community.Run tests whole samples
//	format.WriteTable   writes a result's table.Table as TSV, CSV, JSON or a workbook
//
// For counts that are already in memory, study.FromDense, its Counts and study.Join replace the first.
//
// Package check measures a test's error rate and power on a given table, transform
// makes values for plots, and simulate makes tables whose truth is known. They rest on
// model, normalize and dist.
//
// No package prints, exits or panics on its input. What a user should know comes back
// in results as notes (package note). The same data and seed give the same result on
// any number of threads.
package wastenot
