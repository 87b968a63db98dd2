"""Writes the same arrays in each of HDF5's file formats. Run in this folder, with h5py."""
import gzip
import io

import h5py
import numpy as np

for name, options in {
    "earliest": dict(libver="earliest"),
    "tracked": dict(libver="v108", track_order=True),
    "latest": dict(libver="latest"),
}.items():
    data = io.BytesIO()
    with h5py.File(data, "w", **options) as f:
        numbers = f.create_group("numbers")  # each holds 0, 1, ..., 99, 0, 1, ...
        values = np.arange(1100) % 100
        for dtype in ["<f8", ">f8", "<f4", "<i4", ">i2", "u1", "<i8"]:
            numbers.create_dataset(dtype, data=values.astype(dtype))
        numbers.create_dataset("one chunk", data=values, chunks=(1100,), compression="gzip")
        numbers.create_dataset("many chunks", data=values.astype("u1"), chunks=(1,))
        numbers.create_dataset("filters", data=values, chunks=(333,), compression="gzip", shuffle=True, fletcher32=True)
        numbers.create_dataset("tiles", data=values.reshape(100, 11), chunks=(30, 4), compression="gzip")
        early = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        early.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        numbers.create_dataset("allocated early", data=values, chunks=(500,), dcpl=early)
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        numbers.create_dataset("compact", data=values.astype("u1"), dcpl=compact)

        words = [["a", "", "Müller"], ["001", "b c", "z"]]
        f.create_dataset("text/variable", data=words, dtype=h5py.string_dtype(), chunks=(1, 2), compression="gzip")
        f.create_dataset("text/fixed", data=np.char.encode(words, "utf-8"))
        f.create_dataset("negative", data=np.array([-2], "i2"))
        f.create_dataset("empty", shape=(0,), dtype="f8")
        f.create_dataset("lzf", data=values, compression="lzf")
        f.create_dataset("unwritten", shape=(10,), chunks=(5,), dtype="f8")
        f.create_dataset("huge", shape=(2_000_000_000,), chunks=(2_000_000,), dtype="f8")
        many = f.create_group("many")
        for k in range(40):
            many[f"a member with a long name, number {k:02}"] = f["negative"]
    with open(f"{name}.h5.gz", "wb") as out:
        out.write(gzip.compress(data.getvalue(), mtime=0))
