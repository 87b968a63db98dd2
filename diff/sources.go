package diff

var (
	anders2010 = Source{
		"Anders and Huber 2010", "Anders S, Huber W (2010)",
		"Differential expression analysis for sequence count data", "Genome Biology", "11: R106",
	}
	benjamini1995 = Source{
		"Benjamini and Hochberg 1995", "Benjamini Y, Hochberg Y (1995)",
		"Controlling the false discovery rate: a practical and powerful approach to multiple testing",
		"Journal of the Royal Statistical Society Series B", "57: 289–300",
	}
	genovese2006 = Source{
		"Genovese et al. 2006", "Genovese CR, Roeder K, Wasserman L (2006)",
		"False discovery control with p-value weighting", "Biometrika", "93: 509–524",
	}
	love2014 = Source{
		"Love et al. 2014", "Love MI, Huber W, Anders S (2014)",
		"Moderated estimation of fold change and dispersion for RNA-seq data with DESeq2", "Genome Biology", "15: 550",
	}
	lu2005 = Source{
		"Lu et al. 2005", "Lu J, Tomfohr JK, Kepler TB (2005)",
		"Identifying differential expression in multiple SAGE libraries: an overdispersed log-linear model approach",
		"BMC Bioinformatics", "6: 165",
	}
	mcmurdie2014 = Source{
		"McMurdie and Holmes 2014", "McMurdie PJ, Holmes S (2014)",
		"Waste not, want not: why rarefying microbiome data is inadmissible", "PLoS Computational Biology", "10: e1003531",
	}
	smyth2004 = Source{
		"Smyth 2004", "Smyth GK (2004)",
		"Linear models and empirical Bayes methods for assessing differential expression in microarray experiments",
		"Statistical Applications in Genetics and Molecular Biology", "3: 3",
	}
	white2009 = Source{
		"White et al. 2009", "White JR, Nagarajan N, Pop M (2009)",
		"Statistical methods for detecting differentially abundant features in clinical metagenomic samples",
		"PLoS Computational Biology", "5: e1000352",
	}
	yu2013 = Source{
		"Yu et al. 2013", "Yu D, Huber W, Vitek O (2013)",
		"Shrinkage estimation of dispersion in Negative Binomial models for RNA-seq experiments with small sample size",
		"Bioinformatics", "29: 1275–1282",
	}
	zhou2011 = Source{
		"Zhou et al. 2011", "Zhou YH, Xia K, Wright FA (2011)",
		"A powerful and flexible approach to the analysis of RNA sequence count data", "Bioinformatics", "27: 2672–2678",
	}
)
