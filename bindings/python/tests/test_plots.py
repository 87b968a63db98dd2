import matplotlib
import numpy as np
import pytest

import wastenot

matplotlib.use("agg")


def points(ax):
    return np.concatenate([c.get_offsets() for c in ax.collections if hasattr(c, "get_sizes")])


def test_volcano(counts, samples):
    counts = counts.rename(index={"007": "$x^$"})  # which matplotlib would take for a broken formula
    result = wastenot.diff(counts, samples, "group")
    ax = wastenot.plot_volcano(result)
    top = points(ax)[points(ax)[:, 1].argmax()]
    assert list(top) == pytest.approx([result.log2_fold_change[0], -np.log10(result.p_value[0])])
    assert ax.texts[0].get_text() == r"\$x^\$"
    with pytest.raises(wastenot.WastenotError, match=r"2 vs 1.*3 vs 1"):
        wastenot.plot_volcano(wastenot.diff(counts, samples, "factor(dose)"))


def test_feature(counts, samples, taxonomy, demo):
    ax = wastenot.plot_feature(counts, samples, feature="G3", by="site", color="group", taxonomy=taxonomy, rank="genus")
    want = 100 * counts[taxonomy.Genus == "g__G3"].sum() / counts.sum()
    assert sorted(points(ax)[:, 1]) == pytest.approx(sorted(want))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["b", "a"]
    files = {"counts": demo / "counts.tsv", "samples": demo / "samples.tsv", "taxonomy": demo / "taxonomy.tsv"}
    ax = wastenot.plot_feature(**files, rank="phylum", feature="Firmicutes", by="day", color="diet")
    assert 77 in points(ax)[:, 0]
    with pytest.raises(wastenot.WastenotError, match='4 features are called "G3": add them up with `rank`'):
        wastenot.plot_feature(counts, samples, feature="G3", by="site", taxonomy=taxonomy)


def test_ordination(counts, samples):
    community = wastenot.community(counts, samples, "site", distance="bray-curtis", permutations=99)
    ax = wastenot.plot_ordination(community)
    assert np.allclose(ax.collections[0].get_offsets(), community["ordination"][["PCo1", "PCo2"]][12:])
    assert ax.collections[0].get_label() == "a"
    assert "bray-curtis" in ax.get_title()
    ax = wastenot.plot_ordination(community, "dose", samples[::-1], axes=(2, 3))
    assert list(ax.collections[0].get_array()) == list(samples.dose)
