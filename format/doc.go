// Package format reads count tables, sample sheets and taxonomies as other
// programs write them, and writes tables for the next program. A file's format
// is recognised by its content; docs/formats.md lists the formats.
//
// The exact rules of reading follow. A path of "-" is standard input.
//
// # Programs
//
//   - In text, the header may be one cell short, as R's write.table leaves it.
//   - Of two named worksheets, the first has the counts and the second the metadata.
//   - Kraken's reports may be single, from combine_kreports with its header, or in MetaPhlAn
//     style. Bracken gives its reports, one sample's new_est_reads, or a combined table's _num columns.
//   - HUMAnN's UNMAPPED, UNINTEGRATED and UNGROUPED go, and so do its rows by species, unless
//     it has only those.
//   - A profile must add up to its top rows or to 100%, unless it has one rank alone. Each read
//     counts once. UNCLASSIFIED, UNKNOWN and unmapped are left out; Kraken's unclassified reads stay.
//   - If taxpasta's MetaPhlAn table has neither ranks nor lineages, its rows must be in the
//     order of the tree.
//   - A folder gives its quant.sf, abundance.tsv, RSEM or STAR files, also from one level down;
//     without those, every file that holds counts.
//   - HDF5 may use deflate, shuffle and Fletcher checksums. Other filters (LZF, szip) and
//     new-format resizable arrays get an error; "biom convert --to-hdf5" rewrites such a file.
//     If BIOM's matrix by feature does not fit its IDs and its matrix by sample does, that one is read.
//
// # Values
//
// Proportions are known by their program, the samples' totals, or the gaps between low values.
// Other fractions are estimated counts, whose halves round to even.
//
// Unless the kind of values is given, these are refused: logarithms, tables of 0 and 1, gene
// lengths, distances, a pseudocount in every cell, and values that could be reads under a file
// name or headings that speak of rates. Long tables, negative or text cells, ragged rows and
// repeated IDs are always refused.
//
// Numbers may have decimal commas, and commas, points or spaces between thousands. The file's
// other numbers say what 1.234 or 1,234 means. If they do not, a comma in a table parts
// thousands, except in a file of semicolons; otherwise the kind of values must be given. In a
// sheet, a comma parts thousands in a CSV and is the decimal sign beside semicolons, and a point
// is the decimal point unless whole numbers or semicolons stand beside it. Any other such column
// is refused when it is used. A workbook's merged cells share their value.
//
// # Rows and columns
//
// The first of these that applies says where the samples are. Otherwise they are in columns.
//
//  1. The program's format.
//  2. The request.
//  3. The side that has the metadata's IDs.
//  4. The side that is not named by sequences, MD5 sums, lineages or like OTU12.
//  5. A first heading such as "sample", or rows that each add up to 1, 100 or a million.
//
// A sample of the metadata is always a sample. Of the other columns, these are not:
//
//   - text, and known headings such as Length or taxid; gene_name or symbol gives the names;
//   - rates ending in _frac, _tpm or _fpkm beside counts, and a few columns of fractions among
//     whole numbers;
//   - with samples in rows, numeric columns that the metadata has too, or that stand beside
//     lineages or sequences.
//
// A row or column that is the sum of the others is left out, whatever its name, with the means
// beside it. So is a first or last row named Total.
//
// # Sample sheets
//
// IDs come from the column that holds the table's; if two do and disagree, the request must
// choose. Outer spaces do not count. Folders and usual file endings are dropped only if no ID
// matches as it is. QIIME 2's comments, #q2:types and #q2:missing are followed. A mothur design
// file without a header gets the column "treatment".
//
// Missing values, in any case, are empty cells, NA, N/A, n.a., NaN, null, "?", ".", "-" (unless
// the column has "+"), Excel's errors and the INSDC's terms. Spellings of one date are one level.
// Codes of up to three characters that differ in case stay apart if each has replicates.
//
// # Taxonomies
//
// Ranks come from headings, prefixes (g__, g:, D_5__) or taxpasta's rank_lineage, and keep the
// database's order. Otherwise seven steps are kingdom to species, and a tenth of the lineages may
// be longer; EPI2ME's start at the domain. A rank may also be asked for by its number of steps.
// SINTAX's lineage is the one that passed its cut-off, or 0.8 if it had none. Placeholders such
// as Ambiguous_taxa and "unidentified" are no names.
//
// # Limits
//
// A file past a limit is refused as soon as that shows. Unpacking it first lifts the first two.
//
//	Unpacked size                      800 times the file's size, once over 64 MiB
//	Memory for the content             128 MiB plus 200 times the file's size
//	Layers of compression and archive  3
//	A line of text                     256 MiB and 5 million cells
//	A quoted cell with line breaks     32 KiB
//	A sample sheet or taxonomy         50 million cells
//	A BIOM, .qza or .xlsx file         4 GiB, as it is held in memory
//	A workbook's XML                   64 MiB plus 100 times the file's size, and at most 1 GiB
//	A value                            below 2^53
package format
