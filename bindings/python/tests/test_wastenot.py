"""Run after installing the package, with the wastenot program on the PATH."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import tracemalloc
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from conftest import FEATURES, IDS
from pandas.testing import assert_frame_equal
from scipy import sparse

import wastenot

PACKAGE = Path(__file__).parent.parent
unix = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts and signals")


def test_ids_and_level_order_are_kept(counts, samples):
    result = wastenot.diff(counts, samples, "~ dose + group")
    assert list(result.feature) == FEATURES
    assert set(result.comparison) == {"NA vs z, $(control)"}
    assert result.q_value[0] < 0.01
    assert result.log2_fold_change[0] == pytest.approx(np.log2(10), abs=0.5)
    assert "per unit" in wastenot.diff(counts, samples, "dose").comparison[0]
    assert wastenot.diff(counts, samples, "SITE").comparison[0] == "a vs b"
    for flags in ({"reference": {"site": "a"}}, {"levels": {"site": ["a", "b"]}}, {"levels": "site=a,b"}):
        assert wastenot.diff(counts, samples, "site", **flags).comparison[0] == "b vs a"


def test_every_form_gives_one_result(counts, samples):
    want = wastenot.diff(counts, samples, "group")
    var, values = pd.DataFrame(index=FEATURES), counts.T.to_numpy("float32")
    for table, sheet, flags in [
        (counts.T, samples[::-1], {}),
        (counts.astype(pd.SparseDtype(int, 0)), samples.reset_index(), {}),
        (anndata.AnnData(values, samples, var), None, {}),
        (anndata.AnnData(values + 1, samples, var, layers={"raw": sparse.csc_matrix(values)}), None, {"layer": "raw"}),
    ]:
        assert_frame_equal(wastenot.diff(table, sheet, "group", **flags), want)


def test_results_equal_the_command_line(demo):
    command = (
        "diff counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse"
    )
    text = subprocess.check_output(["wastenot", *command.split()], cwd=demo)
    want = pd.read_table(io.BytesIO(text), float_precision="round_trip")
    paths = [demo / name for name in ("counts.tsv", "samples.tsv", "taxonomy.tsv")]
    for table, sheet, taxonomy in paths, [pd.read_table(path, index_col=0) for path in paths]:
        got = wastenot.diff(table, sheet, "diet", taxonomy=taxonomy, rank="genus", subject="mouse")
        assert_frame_equal(got.iloc[:, : want.shape[1]], want, check_exact=True)


def test_other_commands(counts, samples, tmp_path):
    community = wastenot.community(counts, samples, "group", permutations=99)
    assert list(community["distances"].index) == list(community["distances"].columns) == IDS
    assert community["permanova"].p_value[0] == 0.01
    assert wastenot.community(counts)["pairwise"].empty
    shares = (counts / counts.sum()).rename_axis("feature")
    assert_frame_equal(wastenot.transform(counts, method="proportion"), shares)
    from_sparse = wastenot.transform(counts.astype(pd.SparseDtype(int, 0)), method="proportion")
    assert_frame_equal(from_sparse.sparse.to_dense(), shares)
    assert list(wastenot.transform(counts, method="size-factors")["sample"]) == IDS
    assert "fdr" in set(wastenot.check(counts, samples, "group", runs=2, folds=[2, 4]).measure)
    assert wastenot.report(counts, samples, "group", check_runs=0, out=tmp_path / "a b").is_file()


def test_sparse_table_is_never_dense():
    n, features = 500, 50_000
    table = anndata.AnnData(sparse.eye(n, features, format="csr", dtype="float32") * 5)
    table.obs_names = [f"s{j}" for j in range(n)]
    tracemalloc.start()
    values = wastenot.transform(table, method="rarefy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values.sparse.density == pytest.approx(1 / features)
    assert peak < 2 * n * features  # a dense copy takes 4 or 8 bytes a cell


def test_several_terms_and_gaps(counts, samples):
    alone = wastenot.diff(counts, samples, "dose + group")
    every = wastenot.diff(counts, samples, "dose + group", term=["group", "dose"])
    pd.testing.assert_frame_equal(every.loc[every["term"] == "group", alone.columns], alone, check_frame_type=False)
    gaps = wastenot.diff(counts, samples, "group * dose", term="group", at={"dose": [samples["dose"].median()]})
    assert gaps["comparison"].str.contains(" at dose=").any()
    assert "dbRDA1" in wastenot.community(counts, samples, "site")["dbrda"]


def test_warnings_and_errors(counts, samples):
    samples.loc["1e3", "group"] = None
    with pytest.warns(wastenot.WastenotWarning, match="1e3") as caught:
        wastenot.diff(counts, samples, "group")
    assert caught[0].filename == __file__
    assert caught[0].message.left_out == ["1e3"]
    for table, design, flags, message in [
        (counts, "grupo", {}, "grupo"),
        (counts, "site", {"colour": "red"}, "there is no argument `colour`"),
        (counts, "site", {"min_fold": 0.5}, "^[^-]*min_fold"),
        (counts, "site", {"fdr": 5}, "^`fdr`: give a share"),
        (counts, "site", {"rank": "genus"}, "give one with `taxonomy`"),
        (counts, "site", {"subject": samples}, "`subject` cannot be a DataFrame"),
        (counts.reset_index(), "site", {}, "column index of the table is not numbers"),
        (counts.mask(counts == counts.iloc[0, 0]), "site", {}, "007 is nan in sample 001"),
        (counts.iloc[:24].set_axis(IDS), "site", {}, "samples_in"),
    ]:
        with pytest.raises(wastenot.WastenotError, match=message):
            wastenot.diff(table, samples, design, **flags)
    with pytest.raises(wastenot.WastenotError, match="unclear where"):  # the index and the first column disagree
        wastenot.diff(counts.set_axis(range(24), axis=1), samples.set_axis(range(23, -1, -1)).reset_index(), "site")


@unix
def test_missing_other_or_interrupted_program(counts, monkeypatch, tmp_path):
    sleep, program = shutil.which("sleep"), tmp_path / "wastenot"
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(wastenot.WastenotError, match=r"not on the PATH.*go install"):
        wastenot.transform(counts)
    program.write_text("#!/bin/sh\necho wastenot v0.0.1")
    program.chmod(0o755)
    with pytest.raises(wastenot.WastenotError, match=r"v0\.0\.1.*go install"):
        wastenot.transform(counts)
    program.write_text(
        f"#!/bin/sh\n[ $1 = --version ] && echo wastenot v{wastenot.__version__} && exit\n"
        f"echo $$ >{tmp_path}/pid; {sleep} 0.5; kill -INT $PPID; exec {sleep} 60"
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    with pytest.raises(KeyboardInterrupt):
        wastenot.transform(counts)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


@unix
def test_wheel_carries_the_program(tmp_path):
    build = [sys.executable, PACKAGE / "backend.py", shutil.which("wastenot"), "linux/amd64", __file__, tmp_path]
    wheel = tmp_path / subprocess.check_output(build, text=True).strip()
    install = ["install", "-q", "--no-index", "--no-deps", "--platform=manylinux_2_17_x86_64", "--ignore-installed"]
    subprocess.run([sys.executable, "-m", "pip", *install, "--target", tmp_path / "site", wheel], check=True)
    script = "import wastenot._program as p; print(p.find_program())"
    found = subprocess.check_output([sys.executable, "-c", script], env={"PYTHONPATH": tmp_path / "site"}, text=True)
    assert Path(found.strip()) == tmp_path / "site/bin/wastenot"


def test_source_archive_has_the_package(tmp_path):
    script = f"import backend; print(backend.build_sdist({str(tmp_path)!r}))"
    name = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=PACKAGE, text=True).strip()
    with tarfile.open(tmp_path / name) as archive:
        assert f"wastenot-{wastenot.__version__}/src/wastenot/__init__.py" in archive.getnames()
