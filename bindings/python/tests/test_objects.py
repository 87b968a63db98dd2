"""Objects go in where the program takes files, and come back as what they were."""

import inspect
import pickle
import subprocess
from functools import partial

import anndata
import numpy as np
import pandas as pd
import pytest
import skbio
from conftest import FEATURES, IDS
from pandas.testing import assert_frame_equal
from scipy import sparse

import wastenot


@pytest.fixture
def adata(counts, samples, taxonomy):
    data = anndata.AnnData(obs=samples, var=taxonomy)
    data.X = sparse.csr_matrix(counts.T.to_numpy("float32"))
    return data


def test_result_carries_its_story(counts, samples, capsys):
    samples.loc["1e3", "group"] = None
    with pytest.warns(wastenot.WastenotWarning):
        result = wastenot.diff(counts, samples, "group", fdr=0.01, baseline="proportion")
    assert capsys.readouterr().err == ""
    story = result.story
    assert "Used 23 samples" in repr(result)
    assert f"{(result.q_value < 0.01).sum()} hit" in story.summary
    assert "share of a sample" in story.baseline
    assert "wastenot" in story.methods
    assert story.fdr == 0.01
    assert ["1e3"] in [note.left_out for note in story.notes]
    assert "remark" in {note.kind for note in story.notes}
    assert pickle.loads(pickle.dumps(result)).story.methods == story.methods
    assert "Used 23 samples" not in repr(result[result.q_value < 0.01])
    result.sort_values("feature", inplace=True)
    assert "Used 23 samples" not in repr(result)

    community = wastenot.community(counts, samples, "site", distance="bray-curtis", permutations=99, quiet=False)
    assert "PERMANOVA" in capsys.readouterr().err
    assert "PERMANOVA" in repr(community)
    assert "Bray" in community.story.methods


def test_ranks_join_the_users_taxonomy(adata):
    genera = wastenot.diff(adata, "~ group", rank="genus")
    assert set(genera.Genus.dropna()) == set(adata.var.Genus.dropna())
    collapsed = wastenot.convert(adata, rank="genus", where={"dose": [1, 2]})
    assert list(collapsed.var_names) == list(genera.feature)
    assert_frame_equal(collapsed.obs, adata.obs[:16])
    want = adata[:16, adata.var.Genus == "g__G3"].X.sum(axis=1)
    assert (collapsed[:, collapsed.var.Genus == "g__G3"].X.toarray() == want).all()


def test_convert_keeps_type_and_layout(counts, samples, taxonomy, adata):
    adata.layers["raw"], adata.obsm["map"] = adata.X * 2, np.eye(24)
    kept = wastenot.convert(adata, layer="raw", exclude_taxa="Q")
    assert (kept.layers["raw"] != adata.layers["raw"][:, ::2]).nnz == (adata.X[:, ::2] != kept.X).nnz == 0
    assert kept.obsm["map"].shape == (24, 24)
    assert_frame_equal(wastenot.convert(counts.T, samples, taxonomy=taxonomy, exclude_taxa="Q"), counts[::2].T)
    numbered = counts.set_axis(range(100, 180)).astype(pd.SparseDtype(int, 0))
    assert_frame_equal(wastenot.convert(numbered, samples), numbered)


def test_gene_symbols_and_maps(counts, samples, adata):
    adata.var = pd.DataFrame({"gene_symbols": [f"S{i}" for i in range(80)]}, FEATURES)
    assert list(wastenot.diff(adata, "group")["name"]) == list(adata.var.gene_symbols)
    counts = counts.rename(index={"NA": "t"})  # in a gene map, NA is no ID
    genes = pd.Series([f"g{i // 2}" for i in range(80)], counts.index)
    want = counts.groupby(genes, sort=False).sum()
    for gene_map in genes, genes.to_dict(), genes.to_frame("gene"), genes.reset_index():
        assert_frame_equal(wastenot.convert(counts, samples, tx2gene=gene_map), want, check_names=False)


def test_sparse_frame_whose_gaps_show_as_nan(counts, samples):
    as_in_pandas_3 = counts.replace(0, np.nan).astype(pd.SparseDtype(float))
    assert_frame_equal(wastenot.diff(as_in_pandas_3, samples, "group"), wastenot.diff(counts, samples, "group"))
    truly_missing = counts.mask(counts == counts.iloc[0, 0]).astype(pd.SparseDtype(float))
    with pytest.raises(wastenot.WastenotError, match="007 is nan in sample 001"):
        wastenot.diff(truly_missing, samples, "group")


def test_distances(counts, samples):
    want = wastenot.community(counts, samples, "site", permutations=99)
    got = wastenot.community(counts, samples, "site", permutations=99, distances=want["distances"].iloc[::-1, ::-1])
    assert_frame_equal(got["permanova"], want["permanova"])


def test_terms_and_times(counts, samples):
    every = wastenot.diff(counts, samples, "~ site + group", term="all")
    assert set(every.term) == {"site", "group"}
    assert every.story.methods != wastenot.diff(counts, samples, "~ site + group").story.methods
    times = wastenot.diff(counts, samples, "~ group * dose", at={"dose": [1, 2.5]})
    assert times.comparison.str.endswith("at dose=2.5").sum() == 80


@pytest.mark.filterwarnings("ignore:.*Depth is tied")
def test_ranks_cohorts_and_the_next_study(adata):
    clades = wastenot.diff(adata, "group", rank=["phylum", "genus"])
    assert sorted(clades.Phylum[clades["rank"] == "phylum"]) == ["p__P", "p__Q"]
    assert wastenot.diff(adata, "group", cohort="site").q_replicated[0] < 0.05
    power = wastenot.check(adata, "group", runs=2, folds=[4], group_sizes=[10, 30])
    assert 30 in set(power["samples"].dropna())
    assert "wastenot" in power.story.methods


@pytest.mark.filterwarnings("ignore:.*confounded")
def test_dates_and_durations_are_numbers(counts, samples):
    want = list(wastenot.diff(counts, samples, "dose").p_value)
    samples["wait"] = pd.to_timedelta(samples.dose, "D")
    samples["taken"] = pd.Timestamp("2024-01-01") + samples.wait
    for column in "wait", "taken":
        assert list(wastenot.diff(counts, samples, column).p_value) == pytest.approx(want, nan_ok=True)
    assert samples.wait.dtype.kind == "m"


@pytest.mark.filterwarnings("ignore:Left out 2 samples")
def test_blanks(counts, samples):
    counts.loc["f0"] = 40
    counts["b1"] = counts["b2"] = 2000 * (counts.index == "f0")
    samples = samples.assign(type="mouse").reindex(counts.columns).fillna({"type": "blank"})
    blanks = {"type": "blank"}
    evidence = wastenot.screen(counts, samples, blanks=blanks)["contaminants"]
    assert_frame_equal(wastenot.diff(counts, samples, "group", blanks=blanks).story.tables["contaminants"], evidence)
    assert_frame_equal(wastenot.convert(counts, samples, blanks=blanks), counts[IDS].drop("f0"))


def test_scikit_bio(counts, samples):
    nodes = [skbio.TreeNode(name, 1 + i / 7) for i, name in enumerate(FEATURES)]
    while len(nodes) > 1:
        nodes = [*nodes[2:], skbio.TreeNode(None, 0.5, children=nodes[:2])]
    tree, nodes[0].length = nodes[0], None
    unifrac = partial(skbio.diversity.beta.weighted_unifrac, tree=tree, normalized=True)
    want = skbio.DistanceMatrix.from_iterable(
        counts.T.to_numpy(), lambda a, b: unifrac(a, b, FEATURES), keys=IDS, validate=False
    )
    got = wastenot.community(counts, tree=tree, distance="weighted-unifrac-proportions")["distances"]
    assert np.allclose(got, want.data)
    grouping = list(samples.site)
    statistic = skbio.stats.distance.permanova(want, grouping, permutations=0)["test statistic"]
    assert wastenot.community(counts, samples, "site", distances=want)["permanova"].classical_f[0] == pytest.approx(
        statistic
    )


@pytest.mark.parametrize("command", ["diff", "check", "community", "screen", "transform", "convert", "report"])
def test_named_arguments_are_documented_flags(command):
    usage = subprocess.check_output(["wastenot", command, "--help"], text=True)
    function = getattr(wastenot, command)
    for name in set(inspect.signature(function).parameters) - {"counts", "samples", "layer", "flags"}:
        assert "--" + name.replace("group_sizes", "samples").replace("_", "-") in usage
        assert f"\n{name}\n" in function.__doc__
