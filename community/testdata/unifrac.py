"""Writes even.tsv, tree.nwk and unifrac.tsv, with scikit-bio 0.5.8 and UniFrac's ssu. Run it in this folder."""

import subprocess
import tempfile

import biom
import h5py
import numpy as np
import skbio

rng = np.random.default_rng(1)
features = [f"f_{i}" for i in range(24)]
samples = [f"s{j}" for j in range(6)]
counts = np.array([rng.multinomial(300, rng.dirichlet([0.2] * len(features))) for _ in samples])

# Forks of two to four children, some branches of no length, four tips that the table lacks, and a stem.
clades = features + [f"other{i}" for i in range(4)]
while len(clades) > 1:
    clades = list(rng.permutation(clades))
    size = 2 if len(clades) < 6 else rng.integers(2, 5)
    children = [f"{clade}:{max(rng.uniform(-0.1, 1), 0):.3f}" for clade in clades[:size]]
    clades = clades[size:] + ["(" + ",".join(children) + ")"]
with open("tree.nwk", "w") as file:
    print(clades[0] + ":0.25;", file=file)
table = biom.Table(counts.T, features, samples)
with open("even.tsv", "w") as file:
    print("feature", *samples, sep="\t", file=file)
    for feature, row in zip(features, counts.T):
        print(feature, *row, sep="\t", file=file)


def ssu(*method: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        with h5py.File(f"{folder}/table.biom", "w") as hdf5:
            table.to_hdf5(hdf5, "unifrac.py")
        subprocess.run(["ssu", "-i", f"{folder}/table.biom", "-t", "tree.nwk", "-o", f"{folder}/out", "-m", *method], check=True)
        with open(f"{folder}/out") as matrix:
            return [cell for line in list(matrix)[1:] for cell in line.split()[1:]]


on_tree = {"otu_ids": features, "tree": skbio.TreeNode.read("tree.nwk", convert_underscores=False)}
with open("unifrac.tsv", "w") as file:
    for name, values in {
        "faith_pd": skbio.diversity.alpha_diversity("faith_pd", counts, **on_tree),
        "simpson": skbio.diversity.alpha_diversity("simpson", counts),
        "evenness": skbio.diversity.alpha_diversity("pielou_e", counts),
        "unweighted-unifrac": skbio.diversity.beta_diversity("unweighted_unifrac", counts, **on_tree).data.ravel(),
        "weighted-unifrac": ssu("weighted_normalized_fp64"),
        "generalized-unifrac": ssu("generalized_fp64", "-a", "0.5"),
    }.items():
        print(name, *values, sep="\t", file=file)
