package report

import (
	"fmt"
	"math"
	"strings"
)

func title(page *Page) string {
	if len(page.Groups) == 2 && !page.Numeric && !strings.Contains(page.Term, ":") {
		return page.Term + ": " + page.Groups[1].Name + " against " + page.Groups[0].Name
	}
	return "What changes with " + page.Term
}

// Finding puts the answer in two or three plain sentences.
func Finding(page *Page) []string {
	var sentences []string
	switch hits := page.Hits; {
	case hits == nil:
		sentences = append(sentences, "Single features could not be tested in this design.")
	case hits.Comparisons[0].Hits > 0:
		sentences = append(sentences, hitCount(page), clearestHit(page))
	default:
		sentences = append(sentences, hitCount(page), whatWasMissed(page.Check))
	}
	return append(sentences, communityFinding(page))
}

// contrast words what a comparison compares, to follow "differ".
func contrast(page *Page, c Comparison) string {
	if c.High < 0 {
		return "with " + page.Term
	}
	return fmt.Sprintf("between %s and %s", page.Groups[c.High].Name, page.Groups[c.Low].Name)
}

func hitCount(page *Page) string {
	c := page.Hits.Comparisons[0]
	count, verb := whole(c.Hits), "differ"
	if c.Hits <= 1 {
		count, verb = []string{"none", "one"}[c.Hits], "differs"
	}
	tested := plural(c.Tested, "feature")
	if page.Run.Rank != "" && c.Tested != 1 {
		tested = whole(c.Tested) + " taxa"
	}
	sentence := fmt.Sprintf("Of %s tested, %s %s %s at a false discovery rate of %s",
		tested, count, verb, contrast(page, c), percent(page.Hits.Level))
	if c.Hits <= 1 || c.Overall {
		return sentence + "."
	}
	up, down := "rising", "falling"
	if c.High >= 0 {
		up, down = "higher in "+page.Groups[c.High].Name, "higher in "+page.Groups[c.Low].Name
	}
	var kinds []string
	for k, n := range []int{c.Up, c.Down} {
		if n > 0 {
			kinds = append(kinds, whole(n)+" "+[]string{up, down}[k])
		}
	}
	return sentence + ": " + strings.Join(kinds, " and ") + "."
}

func clearestHit(page *Page) string {
	c := page.Hits.Comparisons[0]
	top := c.Rows[0]
	opening, q := "The clearest is ", "q = "+probability(top.Q)
	if c.Hits == 1 {
		opening = "It is "
	}
	opening += page.Hits.Features[top.Feature].Label
	fold, low, high := float64(top.Fold), float64(top.Low), float64(top.High)
	if page.Numeric && !math.IsNaN(fold) {
		opening += map[bool]string{true: ", which rises with ", false: ", which falls with "}[fold > 0] + page.Term
	}
	if c.High < 0 || math.IsNaN(fold) {
		return fmt.Sprintf("%s (%s).", opening, q)
	}
	higher, lower := page.Groups[c.High].Name, page.Groups[c.Low].Name
	if fold < 0 {
		higher, lower, fold, low, high = lower, higher, -fold, -high, -low
	}
	switch {
	case top.Status == "absent_in_group":
		return fmt.Sprintf("%s, found in %s and in no sample of %s (%s).", opening, higher, lower, q)
	case !math.IsNaN(high-low) && !math.IsInf(high-low, 0):
		q = fmt.Sprintf("95%% interval %s to %s; %s", decimal(math.Exp2(low)), decimal(math.Exp2(high)), q)
	}
	return fmt.Sprintf("%s, %s times as abundant in %s (%s).", opening, decimal(math.Exp2(fold)), higher, q)
}

func whatWasMissed(check *Check) string {
	const opening = "That does not show that there is no difference"
	switch {
	case check == nil || !check.HasCommon:
		return opening + "."
	case check.SmallestFold == 0:
		return fmt.Sprintf("%s: this study would often miss even a %g-fold change.", opening, check.Changes[len(check.Changes)-1].Fold)
	}
	return fmt.Sprintf("%s: the smallest change that this study found reliably in a trial was %g-fold.", opening, check.SmallestFold)
}

func communityFinding(page *Page) string {
	if page.Community == nil || math.IsNaN(page.Community.Test.P) {
		return "Communities as a whole could not be tested."
	}
	test := page.Community.Test
	if smallest := page.Community.SmallestP; smallest > 0.05 {
		return fmt.Sprintf("There are too few replicates to show that communities differ as a whole: PERMANOVA gives p = %s, and could give no less than %s.",
			probability(test.P), probability(smallest))
	}
	if test.P > 0.05 {
		return fmt.Sprintf("Communities as a whole show no clear difference (PERMANOVA, p = %s).", probability(test.P))
	}
	return fmt.Sprintf("Communities as a whole differ, and %s accounts for %s of their variation (PERMANOVA, p = %s).",
		page.Term, percent(test.R2), probability(test.P))
}
