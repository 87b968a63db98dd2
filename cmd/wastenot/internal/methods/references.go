package methods

import (
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/diff"
)

var distanceSources = map[community.Distance]diff.Source{
	community.UnweightedUniFrac:         lozupone2005,
	community.WeightedUniFrac:           lozupone2007,
	community.ProportionWeightedUniFrac: lozupone2007,
	community.GeneralizedUniFrac:        chen2012,
}

// The works that the methods cite, beside those of diff's methods.
var (
	anderson2001 = diff.Source{
		Short: "Anderson 2001", Authors: "Anderson MJ (2001)",
		Title: "A new method for non-parametric multivariate analysis of variance", Journal: "Austral Ecology", Pages: "26: 32–46",
	}
	anderson2006 = diff.Source{
		Short: "Anderson 2006", Authors: "Anderson MJ (2006)",
		Title: "Distance-based tests for homogeneity of multivariate dispersions", Journal: "Biometrics", Pages: "62: 245–253",
	}
	chen2012 = diff.Source{
		Short: "Chen et al. 2012", Authors: "Chen J, Bittinger K, Charlson ES, et al. (2012)",
		Title: "Associating microbiome composition with environmental covariates using generalized UniFrac distances", Journal: "Bioinformatics", Pages: "28: 2106–2113",
	}
	gerard2020 = diff.Source{
		Short: "Gerard 2020", Authors: "Gerard D (2020)",
		Title: "Data-based RNA-seq simulations by binomial thinning", Journal: "BMC Bioinformatics", Pages: "21: 206",
	}
	gower1966 = diff.Source{
		Short: "Gower 1966", Authors: "Gower JC (1966)",
		Title: "Some distance properties of latent root and vector methods used in multivariate analysis", Journal: "Biometrika", Pages: "53: 325–338",
	}
	hurlbert1971 = diff.Source{
		Short: "Hurlbert 1971", Authors: "Hurlbert SH (1971)",
		Title: "The nonconcept of species diversity: a critique and alternative parameters", Journal: "Ecology", Pages: "52: 577–586",
	}
	lozupone2005 = diff.Source{
		Short: "Lozupone and Knight 2005", Authors: "Lozupone C, Knight R (2005)",
		Title: "UniFrac: a new phylogenetic method for comparing microbial communities", Journal: "Applied and Environmental Microbiology", Pages: "71: 8228–8235",
	}
	lozupone2007 = diff.Source{
		Short: "Lozupone et al. 2007", Authors: "Lozupone CA, Hamady M, Kelley ST, Knight R (2007)",
		Title:   "Quantitative and qualitative β diversity measures lead to different insights into factors that structure microbial communities",
		Journal: "Applied and Environmental Microbiology", Pages: "73: 1576–1585",
	}
	mcardle2001 = diff.Source{
		Short: "McArdle and Anderson 2001", Authors: "McArdle BH, Anderson MJ (2001)",
		Title: "Fitting multivariate models to community data: a comment on distance-based redundancy analysis", Journal: "Ecology", Pages: "82: 290–297",
	}
	nipperess2013 = diff.Source{
		Short: "Nipperess and Matsen 2013", Authors: "Nipperess DA, Matsen FA (2013)",
		Title: "The mean and variance of phylogenetic diversity under rarefaction", Journal: "Methods in Ecology and Evolution", Pages: "4: 566–572",
	}
)
