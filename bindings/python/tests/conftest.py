import subprocess

import numpy as np
import pandas as pd
import pytest

FEATURES = ["007", "1e5", "NA", 'a "b", c', "#7", "\u03b2", *(f"f{i}" for i in range(74))]
IDS = ["001", "NA", "1e3", "nan", "sample", "\u00e9", *(f"s{j}" for j in range(18))]


@pytest.fixture
def counts():
    rng = np.random.default_rng(1)
    values = rng.poisson(np.exp(rng.uniform(0, 5, (80, 1))) * rng.gamma(4, 1 / 4, (80, 24)))
    values[0] = rng.poisson([50, 500] * 12)
    return pd.DataFrame(values, FEATURES, IDS)


@pytest.fixture
def samples():
    group = pd.Categorical(["z, $(control)", "NA"] * 12, ["z, $(control)", "unused", "NA"])
    site = pd.Categorical(np.repeat(["b", "a"], 12), ["b", "a"])
    return pd.DataFrame({"group": group, "dose": np.repeat([1, 2, 3], 8), "site": site}, IDS)


@pytest.fixture
def taxonomy():
    genera = [None, *(f"g__G{i % 20}" for i in range(1, 80))]
    return pd.DataFrame({"Phylum": ["p__P", "p__Q"] * 40, "Genus": genera}, FEATURES)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run(["wastenot", "demo", "--quiet", "--out", folder], check=True, capture_output=True)
    return folder
