"""Writes the study of counts.tsv and taxonomy.tsv as Python's tools do.
Run in this folder, with biom-format, h5py and openpyxl."""
import datetime
import gzip
import io
import zipfile

import biom
import h5py
import openpyxl
import pandas as pd

counts = pd.read_csv("counts.tsv", sep="\t", index_col=0)
taxonomy = pd.read_csv("taxonomy.tsv", sep="\t", index_col=0)
lineages = [{"taxonomy": t.split("; ")} for t in taxonomy["Taxon"]]
table = biom.Table(counts.values, counts.index, counts.columns, lineages, type="OTU table")


def hdf5(table, **options):
    data = io.BytesIO()
    with h5py.File(data, "w", **options) as f:
        table.to_hdf5(f, "make.py")
    return data.getvalue()


def save(name, content):
    with open(f"study/{name}", "wb") as out:
        out.write(content.encode() if isinstance(content, str) else content)


def artifact(name, kind, member, content):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as z:
        uuid = "0f1e2d3c-4b5a-4697-8877-665544332211"
        z.writestr(f"{uuid}/provenance/metadata.yaml", "type: Other\n")
        z.writestr(f"{uuid}/metadata.yaml", f"uuid: {uuid}\ntype: {kind}\n")
        z.writestr(f"{uuid}/data/{member}", content)


save("hdf5.biom.gz", gzip.compress(hdf5(table), mtime=0))
save("latest.biom.gz", gzip.compress(hdf5(table, libver="latest"), mtime=0))
save("sparse.biom", table.to_json("make.py"))
save("biom-convert.txt", table.to_tsv(header_key="taxonomy", header_value="taxonomy", metadata_formatter="; ".join))
save("pandas.csv", counts.join(taxonomy["Taxon"]).reset_index().to_csv())
artifact("study/table.qza", "FeatureTable[Frequency]", "feature-table.biom", hdf5(table))
artifact("taxonomy.qza", "FeatureData[Taxonomy]", "taxonomy.tsv", taxonomy.to_csv(sep="\t"))
artifact("relative.qza", "FeatureTable[RelativeFrequency % Properties('x')]", "feature-table.biom", hdf5(table))

# A table cut to two samples by a program that left the matrix by feature as it was.
data = io.BytesIO(hdf5(table.filter(counts.columns[:2], inplace=False)))
with h5py.File(data, "r+") as f, h5py.File(io.BytesIO(hdf5(table))) as whole:
    del f["observation/matrix"]
    whole.copy("observation/matrix", f["observation"])
with open("stale.biom.gz", "wb") as out:
    out.write(gzip.compress(data.getvalue(), mtime=0))

book = openpyxl.Workbook()
sheet = book.active
sheet.title = "Counts"
sheet["B1"] = "Supplementary Table 1"
for i, row in enumerate([["OTU", *counts.columns, "taxonomy"], *counts.join(taxonomy["Taxon"]).itertuples()]):
    for j, value in enumerate(row):
        sheet.cell(i + 3, j + 2, value).number_format = "#,##0.00"
sheet = book.create_sheet("Samples")
sheet.append(["sample", "cage", "pH", "taken", "sick"])
for k, sample in enumerate(counts.columns):
    sheet.append([sample, k + 1, 7.125 + k, datetime.date(2024, 3, k + 1), k % 2 == 0])
    for cell, shown in zip(sheet[k + 2][1:], ["000", "0.0", "yyyy-mm-dd"]):
        cell.number_format = shown
book.save("study/workbook.xlsx")

book = openpyxl.Workbook()
sheet = book.active
sheet.append(["Mice of 2024"])
sheet.append(["sample", "group", "dose", "visit", "month", "at", "wet", "cells"])
day, time = datetime.datetime, datetime.time
sheet.append(["a", "sick", 0, day(2023, 12, 1), day(2024, 3, 1), time(9, 30), 0.731, "1.274"])
sheet.append(["b", None, 0.3, day(2024, 1, 15), day(2024, 3, 20), time(9, 30), 0.5, 950])
sheet.append(["c", "well", 10, day(2024, 1, 15, 9, 30), day(2024, 4, 1), time(17), 1, 1500])
for row in sheet["C3:G5"]:
    for cell, shown in zip(row, ['0 "mg/day"', "mm-dd-yy", "[$-409]mmmm", "h:mm AM/PM", "0%"]):
        cell.number_format = shown
sheet.merge_cells("A1:H1")
sheet.merge_cells("B3:B4")
book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
book.save("cells.xlsx")
